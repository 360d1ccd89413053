import { createRandom } from '@theoremkit/core';
import fc from 'fast-check';
import { theorem } from 'test/support/theorem.js';
import { expect, test } from 'vitest';
import { allocateRows } from '../../src/classify/feature-rows.js';
import { ledoitWolf } from '../../src/classify/lda.js';
import { fitLogistic } from '../../src/classify/logistic.js';
import { macroAuc } from '../../src/evaluate/scores.js';
import { fallbackKernels } from '../../src/kernels/fallback.js';

const total = (values) => values.reduce((a, b) => a + b, 0);

function problem(seed, size, classCount) {
  const random = createRandom(seed);
  const labels = Array.from({ length: 30 }, (_, i) =>
    i < classCount ? i : Math.min(classCount - 1, random.integer(5)),
  );
  const room = allocateRows(labels.length, size, classCount);
  for (const [r, row] of room.rows.entries()) row.set(row.map(() => labels[r] + 2 * random.normal()));
  return { labels, room };
}

const problems = [fc.nat(), fc.integer({ min: 1, max: 11 }), fc.integer({ min: 2, max: 4 })];

test("Ledoit and Wolf's shrinkage is scikit-learn's", () => {
  const rows = [
    [1, 2],
    [2, 1],
    [3, 5],
    [6, 4],
    [8, 9],
  ].map((row) => Float64Array.from(row));
  expect(ledoitWolf(rows).shrinkage).toBeCloseTo(0.527932475, 8);
});

theorem(
  {
    claim: 'logistic regression ends where its penalised, class-balanced loss has no slope',
    source: 'textbook',
    runs: 0.15,
  },
  problems,
  (seed, size, classCount) => {
    const { labels, room } = problem(seed, size, classCount);
    const { weights, intercepts } = fitLogistic(room, labels, classCount, () => false);
    const surprises = room.rows.map((row, r) => {
      const odds = weights.map((own, c) => Math.exp(intercepts[c] + total(own.map((weight, i) => weight * row[i]))));
      const weight = labels.length / classCount / labels.filter((label) => label === labels[r]).length;
      return odds.map((value, c) => weight * (value / total(odds) - (c === labels[r])));
    });
    for (let c = classCount === 2 ? 1 : 0; c < classCount; c++) {
      const slopes = weights[c].map((weight, i) => weight + total(room.rows.map((row, r) => row[i] * surprises[r][c])));
      expect(Math.hypot(total(surprises.map((row) => row[c])), ...slopes)).toBeLessThan(1e-3);
    }
  },
);

test('the kernels and their fallback give the same bits', () => {
  fc.assert(
    fc.property(...problems, (seed, size, classCount) => {
      const { labels, room } = problem(seed, size, classCount);
      const fallback = { ...room, heap: { ...room.heap, kernels: fallbackKernels(room.heap.u8.buffer) } };
      expect(room.heap.backend).toBe('wasm');
      expect(fitLogistic(fallback, labels, classCount, () => false)).toEqual(
        fitLogistic(room, labels, classCount, () => false),
      );
    }),
    { numRuns: 15 },
  );
});

theorem(
  { claim: 'the AUC is the share of pairs in the right order, with ties as half', source: 'textbook', runs: 0.25 },
  [fc.array(fc.nat(4), { minLength: 1 }), fc.array(fc.nat(4), { minLength: 1 })],
  (no, yes) => {
    const share = total(yes.flatMap((a) => no.map((b) => (1 + Math.sign(a - b)) / 2))) / (no.length * yes.length);
    expect(
      macroAuc(
        [...no, ...yes].map((value) => [-value, value]),
        [...no.map(() => 0), ...yes.map(() => 1)],
      ),
    ).toBeCloseTo(share, 12);
  },
);
