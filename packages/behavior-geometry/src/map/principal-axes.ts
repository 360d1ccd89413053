// Classical scaling of Euclidean distances is principal component analysis: double-centring −½·D∘D gives the Gram
// matrix of the centred models (Gower 1966). So the smaller of that and the covariance is decomposed, and no distance
// is formed. O(n·m·min(n, m)) for n models of m values.

import { gram, type Matrix, multiply, transpose } from '@theoremkit/core';
import { leadingEigen, sum } from '@theoremkit/core/internal/numeric';
import { columnOf, lessOffsets, rowMeans } from '../results/matrices.js';

/** Below this share of the total, an eigenvalue is rounding. Identical models give such. */
const NEGLIGIBLE = 1e-10;

export interface PrincipalAxes {
  /** The mean model. */
  readonly centre: Float64Array;
  /** The positive ones, largest first: the models' sum of squares along each axis. */
  readonly eigenvalues: Float64Array;
  /** The sum of all eigenvalues. */
  readonly total: number;
  /** Orthonormal columns. */
  readonly axes: Matrix;
}

/**
 * At most `count` axes of the models in the columns of `features`. The largest entry of each axis is positive.
 * @param products `gram(features)`, if it is at hand and the values are of order 1.
 */
export function principalAxes(features: Matrix, count: number, products?: Matrix): PrincipalAxes {
  const centre = rowMeans(features);
  const centred = products ? features : lessOffsets(features, centre);
  const isByModel = products !== undefined || features.columns <= features.rows;
  const square = products ? doubleCentred(products) : gram(isByModel ? centred : transpose(centred));
  const total = sum(diagonalOf(square));
  const { values, vectors } = leadingEigen(square, Math.min(count, square.rows));
  const rounding = Number.EPSILON * features.columns * sum(centre.map((mean) => mean * mean));
  const eigenvalues = values.filter(
    (value) => value > Math.max(NEGLIGIBLE * total, products ? 1e3 * rounding : 1e-10 * rounding),
  );
  // Those eigenvectors sum to zero, so the centre drops out of the product.
  const spanned = isByModel ? multiply(centred, vectors) : vectors;
  const axes = {
    rows: features.rows,
    columns: eigenvalues.length,
    values: new Float64Array(features.rows * eigenvalues.length),
  };
  for (const [k, value] of eigenvalues.entries()) {
    const axis = columnOf(spanned, k);
    const largest = axis.reduce((most, entry) => (Math.abs(entry) > Math.abs(most) * (1 + 1e-9) ? entry : most), 0);
    const scale = Math.sign(largest) / (isByModel ? Math.sqrt(value) : 1);
    for (let i = 0; i < axis.length; i++) axes.values[i * axes.columns + k] = axis[i] * scale;
  }
  return { centre, eigenvalues, total, axes };
}

/** A row of coordinates for each model in the columns of `features`. */
export function project({ centre, axes }: Pick<PrincipalAxes, 'centre' | 'axes'>, features: Matrix): Matrix {
  return transpose(multiply(transpose(axes), lessOffsets(features, centre)));
}

function diagonalOf({ rows, values }: Matrix): Float64Array {
  return new Float64Array(rows).map((_, i) => values[i * rows + i]);
}

function doubleCentred(products: Matrix): Matrix {
  const { rows, values } = products;
  const means = rowMeans(products);
  const overall = sum(means) / rows;
  const centred = new Float64Array(values.length);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < rows; j++) centred[i * rows + j] = values[i * rows + j] - (means[i] + means[j]) + overall;
  }
  return { rows, columns: rows, values: centred };
}
