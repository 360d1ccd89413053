import {
  bestResponseDynamics,
  bonusFor,
  diversityFor,
  equilibrium,
  exclusionMap,
  inconsistencyFrom,
  readSurvey,
} from '@theoremkit/nash-inference/population';
import { expect, test } from 'vitest';
import { distance } from '../oracles/linear.js';

const GAME = {
  agents: 3,
  groups: ['city', 'town', 'farm'],
  shares: [0.6, 0.3, 0.1],
  inconsistency: [
    [0.8, 0.2, 0.6],
    [0.2, 0.6, 0.4],
    [0.6, 0.4, 1],
  ],
  beta: { attract: 2, consistency: 0.5, diversity: 0.2 },
};
const at = (beta) => ({ ...GAME, beta: { ...GAME.beta, ...beta } });

test('the golden case', () => {
  expect(equilibrium(GAME)).toMatchObject({ excluded: ['farm'], unique: true });
  expect(distance(equilibrium(GAME).weights, [7 / 9, 2 / 9, 0])).toBeLessThan(1e-12);
  expect(equilibrium(at({ diversity: 1 }))).toMatchObject({ excluded: [], unique: false, slack: [0, 0, 0] });
  expect(distance(equilibrium(at({ diversity: 1 })).weights, [0.563805, 0.366589, 0.069606])).toBeLessThan(1e-6);
  expect(distance(bonusFor(GAME, GAME.shares), [0, 0.22, 0.78])).toBeLessThan(1e-12);
  expect(diversityFor(GAME, { floor: 1e-12 }).diversity).toBeCloseTo((1 + Math.sqrt(4.2)) / 4, 9);
});

test('a floor that is met already leaves the diversity as it is', () => {
  expect(diversityFor(at({ diversity: 5 }), { floor: 0.01 }).diversity).toBe(5);
});

test('without a proof of uniqueness, agents may specialise', () => {
  const { strategies, converged, regret } = bestResponseDynamics(at({ diversity: 5 }));
  expect([converged, regret < 1e-9]).toEqual([true, true]);
  expect(strategies.map((weights) => weights.indexOf(1)).sort()).toEqual([0, 1, 2]);
});

test('one agent with no reason for consistency speaks for the largest group alone', () => {
  expect(equilibrium({ ...at({ consistency: 0 }), agents: 1 })).toMatchObject({
    weights: [1, 0, 0],
    excluded: ['town', 'farm'],
  });
});

test('the map has the equilibrium of each cell', () => {
  const map = exclusionMap(GAME, { xRange: [0.5, 50], yRange: [0.2, 5], steps: 3 });
  expect(map.y).toEqual({ coefficient: 'diversity', values: [0.2, 1, 5], current: 0.2 });
  const farm = map.groups[2];
  expect([farm.weights[0][0], map.unique[0][0], map.unique[1][0]]).toEqual([0, true, false]);
  expect(farm.weights[1][0]).toBeCloseTo(0.069606, 6);
  const cells = [0.5, 5, 50].flatMap((consistency) =>
    [0.2, 1, 5].map((diversity) => equilibrium(at({ consistency, diversity })).weights),
  );
  expect(farm.excludedShare).toBe(cells.filter((weights) => weights[2] < 0.01).length / 9);
  expect(map.excludedShare).toBe(cells.filter((weights) => Math.min(...weights) < 0.01).length / 9);
});

test('disagreement is the mean total variation distance, from shares or counts', () => {
  expect(
    inconsistencyFrom([
      [
        [3, 1],
        [1, 0, 0],
      ],
      [
        [0.25, 0.75],
        [0, 5, 5],
      ],
    ]),
  ).toEqual([
    [0.75, 0.75],
    [0.75, 0.75],
  ]);
});

test('a survey gives its groups, shares and disagreement', () => {
  const rows = {
    area: ['town', 'city', 'city', 'city', null],
    tax: ['no', 'yes', 'no', null, 'no'],
    pets: [null, 1, 0, 0, 1],
    n: [5, 3, 1, 1, 1],
  };
  expect(readSurvey(rows, { group: 'area', weights: 'n' })).toEqual({
    population: {
      groups: ['city', 'town'],
      shares: [0.5, 0.5],
      inconsistency: [
        [0.75, 0.75],
        [0.75, 0.75],
      ],
    },
    rows: 4,
    excludedRows: 1,
    warnings: ['Left out "pets", which nobody in "town" answered.'],
  });
  expect(() => readSurvey(rows, { group: 'area', questions: ['tux'] })).toThrow('"tux" for `questions`');
  expect(() => readSurvey(rows, { group: 'area', questions: ['pets'] })).toThrow('nobody in "town" answered');
});

test.each([
  [
    () =>
      equilibrium({
        ...GAME,
        inconsistency: [
          [0, 1, 1],
          [1, 0, 1],
          [1, 1, 0],
        ],
      }),
    /positive semidefinite.*eigenvalue -1/,
  ],
  [
    () =>
      equilibrium({
        ...GAME,
        inconsistency: [
          [1, 1, 0],
          [0, 1, 0],
          [0, 0, 1],
        ],
      }),
    /`inconsistency`.*symmetric/,
  ],
  [() => equilibrium({ ...GAME, shares: [1, 1] }), /3 values, but `shares` has 2/],
  [() => equilibrium({ ...GAME, agents: undefined }), /`agents` must be/],
  [() => equilibrium({ ...GAME, beta: { attract: 1, consistency: 1 } }), /`beta.diversity` must be/],
  [() => equilibrium(at({ attract: [1, 2, 3] })), /`attract` must be a number/],
  [() => bestResponseDynamics(at({ attract: [1, 2] })), /array of 3 such numbers/],
  [() => bestResponseDynamics(GAME, { start: [[1, 0, 0]] }), /1 row for 3 agents/],
  [() => diversityFor(GAME, { floor: 0.34 }), /below 1\/3/],
  [() => diversityFor({ ...GAME, agents: 1 }, { floor: 0.1 }), /One agent/],
  [() => exclusionMap(GAME, { x: 'diversity' }), /must differ/],
  [() => inconsistencyFrom([[[1, 1]], [[1, 1, 1]]]), /answers\[1\]\[0\] must be an array of 2/],
])('refuses bad input %$', (call, message) => expect(call).toThrow(message));
