import { type CategoricalColumn, type Column, type Label, type TableInput, TheoremkitError } from '@theoremkit/core';
import { asCategorical, asOrdered, columnSource, quote, requireName, rowTest } from '@theoremkit/core/internal';
import type { TreeNode, TreeParts } from './node.js';

/** The leaf that each row of `data` reaches. Only the columns that the tree tests are read. */
export function route<L extends Label>({ features, root }: TreeParts<L>, data: TableInput): TreeNode<L>[] {
  const source = columnSource(data);
  if (source.rowCount === 0) return [];
  const columns = new Map<string, Column>();
  for (const { name, kind, categories = [] } of features) {
    const column = source.column(requireName(name, source.names));
    columns.set(name, kind === 'categorical' ? checkTypes(asCategorical(column), categories) : asOrdered(column, kind));
  }

  const finderOf = (node: TreeNode<L>): ((row: number) => TreeNode<L>) => {
    if (node.branches.length === 0) return () => node;
    const tests = node.branches.slice(0, -1).map(({ when }) => rowTest(when, columns.get(when.column) as Column));
    const finders = node.branches.map((branch) => finderOf(branch.node));
    return (row) => {
      let branch = 0;
      while (branch < tests.length && !tests[branch](row)) branch++;
      return finders[branch](row);
    };
  };
  const find = finderOf(root);
  return Array.from({ length: source.rowCount }, (_, row) => find(row));
}

/** `"2"` for the code 2, or 1 for `true`, is a slip of type that would otherwise pass for a new category. */
function checkTypes(column: CategoricalColumn, known: readonly Label[]): CategoricalColumn {
  const types = new Set(known.map((label) => typeof label));
  for (const [code, label] of column.categories.entries()) {
    if (types.has(typeof label)) continue;
    const meant = known.find(
      (other) => String(other) === String(label) || (typeof other === 'boolean' && Number(other) === label),
    );
    if (meant === undefined || !column.codes.includes(code)) continue;
    throw new TheoremkitError(
      'INVALID_DATA',
      `Row ${column.codes.indexOf(code) + 1} of column ${quote(column.name)} has ${quote(label)}, but the tree knows that category as ${quote(meant)}. Give it the type it had in training.`,
    );
  }
  return column;
}
