import { inverse, Matrix, SingularValueDecomposition } from 'ml-matrix';
import { mean, upTo } from './tables.js';

export const distance = (a, b, items = 1) => Math.sqrt(a.reduce((total, x, j) => total + (x - b[j]) ** 2, 0) / items);

/** The centre, singular values and right singular vectors of a matrix with a row for each model. */
export function svd(matrix) {
  const centre = matrix[0].map((_, j) => mean(matrix.map((row) => row[j])));
  const centred = new Matrix(matrix).subRowVector(centre);
  const { diagonal, rightSingularVectors } = new SingularValueDecomposition(centred, { autoTranspose: true });
  return { centre, singular: diagonal, axes: rightSingularVectors.transpose().to2DArray() };
}

/** The covariance of the method `chosen`, written out in full. */
export function denseModel(matrix) {
  const { centre, singular, axes } = svd(matrix);
  const items = upTo(centre.length);
  const kept = upTo(Math.min(Math.floor(matrix.length / 5), singular.length));
  const variances = items.map((j) => mean(matrix.map((row) => (row[j] - centre[j]) ** 2)));
  const shared = (i, j) =>
    kept.reduce((total, k) => total + (axes[k][i] * axes[k][j] * singular[k] ** 2) / matrix.length, 0);
  const sigma = items.map((i) => items.map((j) => (i === j ? variances[i] + 0.05 * mean(variances) : shared(i, j))));
  const c = sigma.map(mean);
  const weights = (set) =>
    inverse(new Matrix(sigma).selection(set, set))
      .mmul(Matrix.columnVector(set.map((j) => c[j])))
      .to1DArray();
  return {
    /** Otherwise the leading factors are not unique. */
    isDistinct: (singular[kept.length - 1] ?? 1) - (singular[kept.length] ?? 0) > 1e-3,
    varianceGiven: (set) => mean(c) - weights(set).reduce((total, w, k) => total + w * c[set[k]], 0),
    estimate: (set, row) =>
      mean(centre) + weights(set).reduce((total, w, k) => total + w * (row[set[k]] - centre[set[k]]), 0),
  };
}

/** AIPW as it is defined: regress the new scores on the known models', with an intercept, and predict the other items. */
export function aipw(matrix, probes, row) {
  const featuresOf = (j) => [1, ...matrix.map((known) => known[j])];
  const design = new Matrix(probes.map(featuresOf));
  const penalty = Matrix.diag([0, ...matrix.map(() => 10)]);
  const slopes = inverse(design.transpose().mmul(design).add(penalty))
    .mmul(design.transpose())
    .mmul(Matrix.columnVector(probes.map((j) => row[j])));
  return mean(
    row.map((score, j) => (probes.includes(j) ? score : Matrix.rowVector(featuresOf(j)).mmul(slopes).get(0, 0))),
  );
}

/** Every sample of ordered pivotal sampling with its chance, from the method's definition on a vector of chances. */
export function pivotalLaw(chances, weight = 1) {
  const [i, j] = upTo(chances.length).filter((k) => chances[k] > 1e-9 && chances[k] < 1 - 1e-9);
  if (j === undefined) return [{ sample: upTo(chances.length).filter((k) => chances[k] > 0.5), chance: weight }];
  const total = chances[i] + chances[j];
  const [high, low] = [Math.min(1, total), Math.max(0, total - 1)];
  const firstGains = (chances[i] - low) / (high - low);
  return [
    ...pivotalLaw(chances.with(i, high).with(j, low), weight * firstGains),
    ...pivotalLaw(chances.with(i, low).with(j, high), weight * (1 - firstGains)),
  ];
}
