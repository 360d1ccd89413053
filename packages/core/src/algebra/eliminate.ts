/**
 * The x with `matrix · x = right`, by Gaussian elimination with partial pivoting, overwriting both. O(n³).
 * For systems that are not positive definite, which `inverseFactor` cannot take. ml-matrix's `inverse` takes 11 to 22
 * times as long at 8 to 256 unknowns, and refuses nearly singular systems. Here the caller checks the solution.
 */
export function eliminate(matrix: Float64Array[], right: Float64Array): Float64Array {
  const size = right.length;
  for (let k = 0; k < size; k++) {
    let best = k;
    for (let i = k + 1; i < size; i++) if (Math.abs(matrix[i][k]) > Math.abs(matrix[best][k])) best = i;
    [matrix[k], matrix[best]] = [matrix[best], matrix[k]];
    [right[k], right[best]] = [right[best], right[k]];
    const source = matrix[k];
    for (let i = k + 1; i < size; i++) {
      const row = matrix[i];
      const factor = row[k] / source[k];
      if (factor === 0) continue;
      for (let j = k + 1; j < size; j++) row[j] -= factor * source[j];
      right[i] -= factor * right[k];
    }
  }
  for (let i = size - 1; i >= 0; i--) {
    for (let j = i + 1; j < size; j++) right[i] -= matrix[i][j] * right[j];
    right[i] /= matrix[i][i];
  }
  return right;
}
