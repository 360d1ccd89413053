// Matrix functions by ml-matrix, which shares nothing with core's kernels.
import { createRandom } from '@theoremkit/core';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';

export function apply(matrix, change) {
  const symmetric = Matrix.add(matrix, matrix.transpose()).div(2);
  const { realEigenvalues, eigenvectorMatrix: vectors } = new EigenvalueDecomposition(symmetric, {
    assumeSymmetric: true,
  });
  return vectors.mmul(Matrix.diag(realEigenvalues.map(change))).mmul(vectors.transpose());
}

export const power = (matrix, exponent) => apply(matrix, (value) => value ** exponent);
export const mixed = (mixing, matrix) => mixing.mmul(matrix).mmul(mixing.transpose());
export const logAt = (point, matrix) => apply(mixed(power(point, -0.5), matrix), Math.log);
export const apart = (a, b) => Matrix.sub(a, b).norm();

export const triangle = (matrix) => Float64Array.from(matrix.to2DArray().flatMap((row, i) => row.slice(i)));
export const fromOurs = ({ rows, columns, values }) => Matrix.from1DArray(rows, columns, [...values]);

export function fromTriangle(values, size) {
  const at = (i, j) => i * size - (i * (i - 1)) / 2 + j - i;
  return new Matrix(size, size).apply(function (i, j) {
    this.set(i, j, values[at(Math.min(i, j), Math.max(i, j))]);
  });
}

/** Positive definite matrices whose log eigenvalues have about this spread, and an invertible one. */
export function draw(seed, size, count, spread = 1) {
  const random = createRandom(seed);
  const noise = () => Matrix.rand(size, size, { random: () => (spread * random.normal()) / Math.sqrt(size) });
  const covariances = Array.from({ length: count }, () => apply(noise(), Math.exp));
  return { covariances, mixing: apply(noise(), Math.exp).mmul(apply(noise(), (value) => -Math.exp(value))) };
}
