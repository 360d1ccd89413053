import {
  type Application,
  Comment,
  CommentTag,
  Converter,
  type DeclarationReflection,
  type ProjectReflection,
} from 'typedoc';

export const UNEXPORTED = 'Not exported';

/** A table of fields has the inherited ones too, so a base type need not be shown. */
const INHERITANCE =
  /^(extendedTypes|extendedBy|implementedTypes|implementedBy|inheritedFrom|overwrites|implementationOf)$/;
/** After comments are inherited, at 0, and before members are grouped, at −100. */
const BEFORE_GROUPING = -50;

/**
 * typedoc-plugin-missing-exports adds every type that the source mentions. This keeps those that a reader can meet,
 * in a group of their own, since they cannot be imported.
 */
export function groupUnexportedTypes(app: Application): void {
  let exported: DeclarationReflection[] = [];
  const noteExports = ({ project }: { project: ProjectReflection }): void => {
    exported = membersOf(project);
  };
  const sortOut = ({ project }: { project: ProjectReflection }): void => {
    const shown = reachableFrom(exported, project, app);
    for (const member of membersOf(project)) {
      member.extendedTypes = member.extendedTypes?.filter((base) => base.type !== 'reference' || !base.reflection);
      member.extendedBy = member.implementedTypes = member.implementedBy = undefined;
      if (exported.includes(member)) continue;
      member.comment ??= new Comment();
      member.comment.blockTags.push(new CommentTag('@group', [{ kind: 'text', text: UNEXPORTED }]));
      if (!shown.has(member)) project.removeReflection(member);
    }
  };
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, noteExports, Infinity);
  app.converter.on(Converter.EVENT_RESOLVE_END, sortOut, BEFORE_GROUPING);
}

function membersOf(project: ProjectReflection): DeclarationReflection[] {
  return (project.children ?? []).flatMap(({ children }) => children ?? []);
}

function reachableFrom(
  roots: readonly DeclarationReflection[],
  project: ProjectReflection,
  { serializer }: Application,
): Set<DeclarationReflection> {
  const byId = new Map<unknown, DeclarationReflection>(membersOf(project).map((member) => [member.id, member]));
  const reached = new Set(roots);
  const visit = (node: unknown): void => {
    for (const [key, value] of Object.entries(node ?? {})) {
      const target = key === 'target' && byId.get(value);
      if (target) reached.add(target);
      if (typeof value === 'object' && !INHERITANCE.test(key)) visit(value);
    }
  };
  serializer.project = project;
  for (const member of reached) visit(serializer.toObject(member));
  return reached;
}
