export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/**
 * Rounds weights to the finest binary grid on which every sum of them is exact. Whole numbers stay as they are, and
 * positive ones stay positive. Totals then do not depend on the order of the rows, and differences have true zeros.
 */
export function exactlySummable(weights: Float64Array): Float64Array {
  const largest = weights.reduce((most, weight) => Math.max(most, weight), 0);
  const step = 2 ** (Math.ceil(Math.log2(largest * weights.length)) - 52);
  return weights.map((weight) => weight && Math.max(1, Math.round(weight / step)) * step);
}
