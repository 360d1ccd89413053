// What a tree is worth and how it divides the rows, from its stored form and the raw rows alone.
import { LOSS } from './exhaustive.js';
import { weightOf } from './problems.js';

function meets({ column, kind, ranges, values, negated, missing }, { x }) {
  const value = x[Number(column.slice(1))];
  if (value === null) return missing;
  if (kind === 'categorical') return values.includes(value) !== negated;
  return ranges.some(({ from = -Infinity, below = Infinity }) => from <= value && value < below);
}

/** Text that is the same for two trees exactly if they divide the rows alike at every node. */
export function shapeOf(rows, all, children) {
  return children.length > 0 ? `(${children.toSorted().join(' ')})` : rows.map((row) => all.indexOf(row)).join(',');
}

export function measureStored({ root }, problem, { alpha, gamma, maxDepth, maxBranches, minLeaf }) {
  const measure = ({ branches }, rows, depth) => {
    const children = branches.map(({ when, node }) =>
      measure(
        node,
        rows.filter((row) => meets(when, row)),
        depth + 1,
      ),
    );
    const own = children.length > 0 ? gamma * weightOf(rows) : LOSS.error(rows) + alpha;
    const fits = depth <= maxDepth && children.length <= maxBranches && (depth === 0 || weightOf(rows) >= minLeaf);
    return {
      price: children.reduce((total, { price }) => total + price, own),
      isLegal: fits && children.every(({ isLegal }) => isLegal),
      shape: shapeOf(
        rows,
        problem.rows,
        children.map(({ shape }) => shape),
      ),
    };
  };
  return measure(root, problem.rows, 0);
}
