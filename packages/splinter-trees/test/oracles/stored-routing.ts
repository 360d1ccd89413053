// Reads the stored format as docs/stored-formats.md describes it, without the library.

export function holds(when, row) {
  const value = row[when.column];
  if (value === null || value === undefined) return when.missing;
  if (when.kind === 'categorical') return when.values.includes(value) !== when.negated;
  return when.ranges.some(
    ({ from, below }) => (from === undefined || value >= from) && (below === undefined || value < below),
  );
}

/** The nodes that a row passes through, from the root to its leaf. */
export function pathOf(node, row) {
  if (node.branches.length === 0) return [node];
  const taken = node.branches.filter(({ when }) => holds(when, row));
  if (taken.length !== 1) throw new Error(`${JSON.stringify(row)} takes ${taken.length} branches`);
  return [node, ...pathOf(taken[0].node, row)];
}

export function nodesOf(node) {
  return [node, ...node.branches.flatMap((branch) => nodesOf(branch.node))];
}
