import { createRandom } from '@theoremkit/core';
import fc from 'fast-check';
import { expect } from 'vitest';

export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
export const upTo = (count) => Array.from({ length: count }, (_, k) => k);
export const near = (value, digits = 6) =>
  Array.isArray(value) ? value.map((one) => near(one, digits)) : expect.closeTo(value, digits);

/** A long table of a matrix with a row for each model. */
export function long(matrix, { prefix = 'm', family = undefined } = {}) {
  return matrix.flatMap((row, i) =>
    row.map((score, j) => ({ model: `${prefix}${i}`, item: `q${j}`, score, ...(family && { family: family(i) }) })),
  );
}

/** Passes and fails of models with these abilities, on items of spread difficulty. The seed fixes the items too. */
export function simulate(abilities, items, seed = 0) {
  const random = createRandom(seed);
  const difficulties = upTo(items).map(() => 1.5 * random.normal());
  return abilities.map((ability) =>
    difficulties.map((hard) => Number(random.float() < 1 / (1 + Math.exp(hard - ability)))),
  );
}

export const evenly = (count, from, to) => upTo(count).map((k) => from + ((to - from) * k) / (count - 1));

/** Few distinct scores, so that ties, identical models and constant items all occur. */
export function matrices(models, items, score = fc.constantFrom(0, 0, 1, 1, 0.25)) {
  const sized = (cell, length) => fc.array(cell, { minLength: length, maxLength: length });
  return fc
    .tuple(fc.integer({ min: models[0], max: models[1] }), fc.integer({ min: items[0], max: items[1] }))
    .chain(([rows, columns]) => sized(sized(score, columns), rows));
}

export function subsets(count, size) {
  if (size === 0) return [[]];
  return upTo(count).flatMap((last) => subsets(last, size - 1).map((rest) => [...rest, last]));
}

export const choose = (n, k) => (k < 0 || k > n ? 0 : upTo(k).reduce((ways, i) => (ways * (n - i)) / (i + 1), 1));

/** The law of the number of successes in independent trials with these chances. */
export function countLaw(chances) {
  return chances.reduce((law, p) => law.concat(0).map((mass, k) => mass * (1 - p) + (law[k - 1] ?? 0) * p), [1]);
}

/** `events` of `items` rows have the outcome 1. */
export const tallied = (events, items, more = {}) =>
  upTo(items).map((item) => ({ item, outcome: Number(item < events), ...more }));
