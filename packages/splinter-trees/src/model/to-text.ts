import { labelToText, predicateToText, printable } from '@theoremkit/core/internal';
import type { Branch, TreeNode, TreeParts } from './node.js';
import { leafToText } from './rules.js';

export function treeToText({ target, root }: TreeParts): string {
  return [printable(target) + outcome(root), ...branchLines(root, '')].join('\n');
}

function outcome(node: TreeNode): string {
  return node.branches.length > 0 ? '' : ` → ${leafToText(node)}`;
}

function branchLines({ branches }: TreeNode, indent: string): string[] {
  return branches.flatMap((branch, i) => {
    const [joint, rail] = i + 1 < branches.length ? ['├─ ', '│  '] : ['└─ ', '   '];
    return [indent + joint + branchToText(branch) + outcome(branch.node), ...branchLines(branch.node, indent + rail)];
  });
}

/** Beside its siblings, "any other category" can be told by the few that it has, not the many that it lacks. */
function branchToText({ when, seen = [] }: Branch): string {
  if (when.kind !== 'categorical' || seen.length === 0 || seen.length > when.values.length)
    return predicateToText(when);
  const labels = [...seen.map(labelToText), 'other'].join(', ');
  return `${printable(when.column)} in {${labels}}${when.missing ? ' or missing' : ''}`;
}
