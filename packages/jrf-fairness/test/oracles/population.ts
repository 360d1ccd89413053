import fc from 'fast-check';

// A population is a few kinds of people, each with a true group, label and score, and a mass.
// Noise is applied to it exactly, by splitting each kind into weighted rows, so nothing here is sampled.

export const GROUPS = ['a', 'b', 'c', 'd'];

/** Cofactor expansion. */
export function determinant(matrix) {
  if (matrix.length === 0) return 1;
  const minor = (j) => matrix.slice(1).map((row) => row.filter((_, k) => k !== j));
  return matrix[0].reduce((sum, entry, j) => sum + (j % 2 ? -entry : entry) * determinant(minor(j)), 0);
}

const list = (item, length) => fc.array(item, { minLength: length, maxLength: length });

/** Rows that add up to 1, with a determinant of either sign that is at least 0.05 in size. */
export const noiseMatrices = (size) =>
  fc
    .tuple(list(list(fc.integer({ min: 1, max: 10 }), size), size), fc.integer({ min: 0, max: size - 1 }))
    .map(([rows, turn]) =>
      rows.map((row, i) => {
        const counts = row.map((count, j) => count + (j === (i + turn) % size ? 8 * size : 0));
        const total = counts.reduce((a, b) => a + b);
        return counts.map((count) => count / total);
      }),
    )
    .filter((matrix) => Math.abs(determinant(matrix)) >= 0.05);

/** Two kinds of people for each group and label. */
export const populations = (groups) =>
  list(fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 0, max: 20 })), 4 * groups).map((kinds) =>
    kinds.map(([mass, score], i) => ({ group: i >> 2, label: i & 1, score: score / 20, mass })),
  );

export const worlds = (least, most) =>
  fc
    .integer({ min: least, max: most })
    .chain((groups) =>
      fc.record({ people: populations(groups), groups: noiseMatrices(groups), labels: noiseMatrices(2) }),
    );

export const identity = (size) =>
  Array.from({ length: size }, (_, i) => Array.from({ length: size }, (_, j) => +(i === j)));

export const flips = (fromFirst, fromSecond) => [
  [1 - fromFirst, fromFirst],
  [fromSecond, 1 - fromSecond],
];

/** What would be recorded of the population, in expectation. */
export function recorded({ people, groups, labels = identity(2) }) {
  return people.flatMap(({ group, label, score, mass }) =>
    groups[group].flatMap((ofGroup, g) =>
      labels[label].map((ofLabel, y) => ({ g: GROUPS[g], y, score, w: mass * ofGroup * ofLabel })),
    ),
  );
}

export function keyed(matrix, names = GROUPS) {
  return Object.fromEntries(matrix.map((row, i) => [names[i], Object.fromEntries(row.map((p, j) => [names[j], p]))]));
}

/** The mean of `value` among the people for whom `counts` holds. */
export function meanOf(people, value, counts = () => true) {
  const among = people.filter(counts);
  return among.reduce((sum, one) => sum + one.mass * value(one), 0) / among.reduce((sum, one) => sum + one.mass, 0);
}

const STRATA = { demographicParity: [[0, 1]], equalOpportunity: [[1]], equalizedOdds: [[1], [0]] };

/** By the measure's rate, then by group. */
export function trueRates(people, measure = 'demographicParity') {
  const groups = [...new Set(people.map(({ group }) => group))].sort();
  return STRATA[measure].map((labels) =>
    groups.map((g) =>
      meanOf(
        people,
        ({ score }) => score,
        ({ group, label }) => group === g && labels.includes(label),
      ),
    ),
  );
}

export function trueGap(people, measure) {
  return Math.max(...trueRates(people, measure).map((rates) => Math.max(...rates) - Math.min(...rates)));
}
