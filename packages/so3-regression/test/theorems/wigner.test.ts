import { createRandom, gram, multiply, multiplyVector } from '@theoremkit/core';
import { randomRotations, wigner } from '@theoremkit/so3-regression';
import fc from 'fast-check';
import { theorem } from 'test/support/theorem.js';
import { expect, test } from 'vitest';
import references from '../fixtures/references.json';
import {
  axisOf,
  draw,
  farthest,
  fromZyz,
  harmonics,
  many,
  matrixOf,
  times,
  total,
  turn,
  unit,
} from '../oracles/rotations.js';

const rotation = fc.nat().map((seed) => draw(createRandom(seed)));
const degree = fc.integer({ min: 0, max: 16 });

theorem(
  { claim: 'Wigner matrices are orthogonal, and Dˡ(RS) = Dˡ(R)Dˡ(S)', source: 'derived' },
  [rotation, rotation, degree],
  (r, s, l) => {
    const identity = many((2 * l + 1) ** 2, (k) => Number(k % (2 * l + 2) === 0));
    expect(farthest(gram(wigner(r, l)).values, identity)).toBeLessThan(1e-12);
    expect(farthest(multiply(wigner(r, l), wigner(s, l)).values, wigner(times(r, s), l).values)).toBeLessThan(1e-12);
  },
);

theorem(
  { claim: 'real spherical harmonics turn as Yₗ(Ru) = Dˡ(R)Yₗ(u)', source: 'derived' },
  [rotation, rotation, degree],
  (r, s, l) => {
    const u = axisOf(s);
    expect(farthest(multiplyVector(wigner(r, l), harmonics(l, u)), harmonics(l, turn(r, u)))).toBeLessThan(1e-11);
  },
);

theorem(
  { claim: 'a quaternion, its negative and its matrix give one Wigner matrix', source: 'derived', runs: 0.25 },
  [rotation, degree],
  (q, l) => {
    const rows = many(3, (i) => matrixOf(q).slice(3 * i, 3 * i + 3));
    for (const same of [q.map((part) => -part), rows, rows.flat()]) {
      expect(farthest(wigner(same, l).values, wigner(q, l).values)).toBeLessThan(1e-12);
    }
  },
);

theorem(
  { claim: 'the angles of random rotations have the distribution (ω − sin ω)/π', source: 'derived', runs: 0.02 },
  [fc.nat()],
  (seed) => {
    const angles = randomRotations(5000, { seed })
      .map(([w]) => 2 * Math.acos(Math.abs(w)))
      .sort((a, b) => a - b);
    const distance = farthest(
      angles.map((angle) => (angle - Math.sin(angle)) / Math.PI),
      many(5000, (i) => (i + 0.5) / 5000),
    );
    // By the Dvoretzky-Kiefer-Wolfowitz inequality, chance exceeds this once in a million.
    expect(distance).toBeLessThan(Math.sqrt(Math.log(2e6) / (2 * 5000)));
  },
);

test("Wigner matrices are SymPy's", () => {
  for (const [k, values] of references.wigner.entries()) {
    expect(farthest(wigner(fromZyz(...references.angles), k + 1).values, values)).toBeLessThan(1e-12);
  }
});

test('D² of the quaternion (1, 2, 3, 4) has its exact entries', () => {
  const scaled = wigner(unit([1, 2, 3, 4]), 2).values.map((entry) => 225 * entry);
  expect(farthest(scaled.slice(0, 5), [70, -35, 110 * Math.sqrt(3), 10, -90])).toBeLessThan(1e-11);
  expect(total(many(5, (k) => scaled[6 * k]))).toBeCloseTo(139, 11);
});

test('the highest degree is still orthogonal', () => {
  const identity = many(69 ** 2, (k) => Number(k % 70 === 0));
  expect(farthest(gram(wigner(unit([1, 2, 3, 4]), 34)).values, identity)).toBeLessThan(1e-11);
});
