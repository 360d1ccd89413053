export const average = (numbers) => numbers.reduce((a, b) => a + b, 0) / numbers.length;

export const centre = (models) => Array.from(models[0], (_, j) => average(models.map((model) => model[j])));

/** The disagreement V, by way of the distances between pairs. */
export function spread(models) {
  const distance = (u, v) => Array.from(u).reduce((sum, value, j) => sum + (value - v[j]) ** 2, 0);
  return average(models.flatMap((u) => models.map((v) => distance(u, v)))) / 2;
}

export function standardError(numbers) {
  const mean = average(numbers);
  return Math.sqrt(average(numbers.map((value) => (value - mean) ** 2)) / (numbers.length - 1));
}

export function subsets(size, count) {
  const indices = [...Array(size).keys()];
  return Array.from({ length: 2 ** size }, (_, bits) => indices.filter((j) => (bits >> j) & 1)).filter(
    (subset) => subset.length === count,
  );
}
