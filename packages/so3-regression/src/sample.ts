/** Complete rows: in `matrices`, nine numbers for each body of each row. */
export interface Orientations {
  readonly bodies: number;
  readonly count: number;
  readonly matrices: Float64Array;
}

export interface Sample extends Orientations {
  readonly targets: Float64Array;
}

export function takeOrientations({ bodies, matrices }: Orientations, rows: ArrayLike<number>): Orientations {
  const width = 9 * bodies;
  const taken = new Float64Array(rows.length * width);
  for (let i = 0; i < rows.length; i++) {
    for (let k = 0; k < width; k++) taken[i * width + k] = matrices[rows[i] * width + k];
  }
  return { bodies, count: rows.length, matrices: taken };
}

export function take(sample: Sample, rows: ArrayLike<number>): Sample {
  return {
    ...takeOrientations(sample, rows),
    targets: new Float64Array(rows.length).map((_, i) => sample.targets[rows[i]]),
  };
}

export function slice({ bodies, matrices, targets }: Sample, from: number, below: number): Sample {
  const part = matrices.subarray(9 * bodies * from, 9 * bodies * below);
  return { bodies, count: below - from, matrices: part, targets: targets.subarray(from, below) };
}

export function mean(values: Float64Array): number {
  // Summed about the first, so that equal values are their own mean exactly.
  return values[0] + values.reduce((total, value) => total + (value - values[0]), 0) / values.length;
}
