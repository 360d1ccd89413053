type Fields = Record<string, unknown>;

/** One line for each field that any of these JSON objects has, at any depth, with the types seen there. */
export function describeFields(samples: readonly Fields[]): string[] {
  const types = new Map<string, Set<string>>();

  /** `ancestors` has the path of each object around this value, by its keys. */
  const visit = (value: unknown, path: string, ancestors: ReadonlyMap<string, string>): void => {
    const note = (type: string): unknown => types.set(path, (types.get(path) ?? new Set<string>()).add(type));
    if (Array.isArray(value)) {
      note('array');
      for (const item of value) visit(item, `${path}[]`, ancestors);
    } else if (typeof value !== 'object' || value === null) {
      note(value === null ? 'null' : typeof value);
    } else if (path !== '' && isStored(value)) {
      note(value.format);
    } else {
      // A tree is described once, however deep this one grew.
      const keys = Object.keys(value).toSorted().join();
      const home = ancestors.get(keys) ?? path;
      note(home === path ? 'object' : `as ${home}`);
      const around = new Map(ancestors).set(keys, home);
      for (const [key, field] of Object.entries(value)) visit(field, home === '' ? key : `${home}.${key}`, around);
    }
  };

  for (const sample of samples) visit(sample, '', new Map());
  types.delete('');
  const paths = [...types.keys()].toSorted();
  return paths.flatMap((path) => {
    const type = [...(types.get(path) ?? [])].toSorted().join(' | ');
    const inside = { array: `${path}[]`, object: `${path}.` }[type];
    const isImplied = inside !== undefined && paths.some((other) => other.startsWith(inside));
    return isImplied ? [] : [`${path}: ${type}`];
  });
}

function isStored(value: object): value is { format: string } {
  return 'format' in value && String(value.format).startsWith('theoremkit/');
}
