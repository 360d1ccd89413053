import fc from 'fast-check';

export const sum = (values) => [...values].reduce((a, b) => a + b, 0);
export const range = (count) => Array.from({ length: count }, (_, i) => i);

/** Fills the lower triangle from `chance(i, j)`, and mirrors it. */
export function preferencesFrom(size, chance) {
  const matrix = range(size).map(() => Array(size).fill(0.5));
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      matrix[i][j] = Math.min(1, Math.max(0, chance(i, j)));
      matrix[j][i] = 1 - matrix[i][j];
    }
  }
  return matrix;
}

export const fromPayoffs = (payoffs) => payoffs.map((row) => row.map((payoff) => (payoff + 1) / 2));
export const ROCK_PAPER_SCISSORS = fromPayoffs([
  [0, -1, 1],
  [1, 0, -1],
  [-1, 1, 0],
]);

/** The definition: the best chance of any opponent, minus the lottery's worst chance. */
export function gapByDefinition(matrix, lottery) {
  const opponents = range(matrix.length);
  const best = Math.max(...opponents.map((q) => sum(opponents.map((j) => matrix[q][j] * lottery[j]))));
  const worst = Math.min(...opponents.map((q) => sum(opponents.map((i) => lottery[i] * matrix[i][q]))));
  return best - worst;
}

export const entropy = (lottery) => -sum(lottery.map((p) => (p > 0 ? p * Math.log(p) : 0)));

export function gamesOf(entry, least, most) {
  return fc
    .integer({ min: least, max: most })
    .chain((size) =>
      fc
        .array(entry, { minLength: size * size, maxLength: size * size })
        .map((cells) => preferencesFrom(size, (i, j) => cells[i * size + j])),
    );
}

export const TIED = fc.constantFrom(0, 0.5, 1);
export const GRADED = fc.integer({ min: 0, max: 1000 }).map((k) => k / 1000);
const SPARSE = fc.constantFrom(0.5, 0.5, 0.5, 0.5, 0, 1);

/** Games with many ties, with few, and with mostly ties. */
export const games = (least, most) => fc.oneof(...[TIED, GRADED, SPARSE].map((entry) => gamesOf(entry, least, most)));

/** Copies of a few candidates that differ by next to nothing, which force tiny pivots. */
export const nearCopies = fc
  .tuple(gamesOf(TIED, 2, 5), gamesOf(GRADED, 6, 20), fc.integer({ min: 5, max: 14 }))
  .map(([base, noise, digits]) =>
    preferencesFrom(
      noise.length,
      (i, j) => base[i % base.length][j % base.length] + (noise[i][j] - 0.5) * 10 ** -digits,
    ),
  );

/** A judge of the candidates 0, 1, … that records what it is shown. */
export function recordingJudge(matrix) {
  const shown = [];
  const judge = (first, second) => {
    shown.push(`${first} ${second}`);
    return matrix[first][second];
  };
  return { candidates: range(matrix.length), judge, shown };
}
