/**
 * The x with `matrix · x = right`, by elimination with row exchanges, overwriting both. Unlike core's `inverse`, it takes
 * nearly singular systems, whose steps the callers check, and it keeps ml-matrix out of the main entry.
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
