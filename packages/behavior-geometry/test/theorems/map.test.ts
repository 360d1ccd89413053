import { fitMap } from '@theoremkit/behavior-geometry';
import fc from 'fast-check';
import { theorem } from 'test/support/theorem.js';
import { expect } from 'vitest';
import { distance, svd } from '../oracles/dense.js';
import { long, matrices, near, subsets, upTo } from '../oracles/tables.js';

const tables = matrices([2, 7], [1, 7]);
const indexOf = (name) => Number(name.slice(1));

theorem(
  {
    claim: 'B1: a map in all dimensions reproduces the distances, and fewer never lengthen one',
    source: 'textbook',
    runs: 0.5,
  },
  [tables, fc.integer({ min: 1, max: 3 })],
  (matrix, dimensions) => {
    const [whole, flat] = [8, dimensions].map((most) => fitMap(long(matrix), { dimensions: most }).positions);
    for (const [i, j] of subsets(matrix.length, 2)) {
      const direct = distance(matrix[i], matrix[j], matrix[0].length);
      expect(distance(whole[i].coordinates, whole[j].coordinates)).toBeCloseTo(direct, 7);
      expect(distance(flat[i].coordinates, flat[j].coordinates)).toBeLessThan(direct + 1e-9);
    }
  },
);

theorem(
  {
    claim: 'B2: a new model lands at its projection on the principal axes, and a known one on itself',
    source: 'derived',
    runs: 0.5,
  },
  [matrices([3, 8], [1, 7])],
  ([row, ...matrix]) => {
    const { model, positions, eigenvalues } = fitMap(long(matrix));
    const { centre, singular, axes } = svd(matrix);
    const [{ coordinates }] = model.predict(long([row]));
    expect(eigenvalues).toEqual(near(singular.filter((value) => value > 1e-6).map((value) => value ** 2 / row.length)));
    // Products with the known models do not depend on the axes' signs, or on their choice among equal eigenvalues.
    const along = (own) =>
      eigenvalues.map((_, k) => own.reduce((total, x, j) => total + (x - centre[j]) * axes[k][j], 0));
    const dot = (a, b) => a.reduce((total, x, k) => total + x * b[k], 0);
    expect(positions.map((known) => dot(known.coordinates, coordinates))).toEqual(
      near(matrix.map((known) => dot(along(known), along(row)) / row.length)),
    );
    expect(
      model
        .predict(long(matrix).reverse())
        .reverse()
        .map((own) => own.coordinates),
    ).toEqual(near(positions.map((own) => own.coordinates)));
  },
);

theorem(
  { claim: 'B3: covers are valid, and within 1 + ln n of the best size or twice the best radius', source: 'textbook' },
  [matrices([2, 8], [2, 6]), fc.integer({ min: 1, max: 4 }), fc.constantFrom(0, 0.31, 0.52, 0.66, 0.83)],
  (matrix, count, radius) => {
    const { model } = fitMap(long(matrix));
    const reach = (centres) =>
      Math.max(...matrix.map((row) => Math.min(...centres.map((k) => distance(row, matrix[k], row.length)))));
    const bestOf = (size) => Math.min(...subsets(matrix.length, Math.min(size, matrix.length)).map(reach));

    const counted = model.cover({ count });
    expect(counted.models.length).toBeLessThanOrEqual(count);
    expect(counted.radius).toBeCloseTo(reach(counted.models.map(indexOf)), 9);
    expect(counted.lowerBound).toBe(counted.radius / 2);
    expect(counted.lowerBound).toBeLessThan(bestOf(count) + 1e-9);
    expect(counted.members.flat().map(indexOf).sort()).toEqual(upTo(matrix.length));

    const { models } = model.cover({ radius });
    const fewest = 1 + upTo(matrix.length).find((k) => bestOf(k + 1) <= radius);
    expect(reach(models.map(indexOf))).toBeLessThanOrEqual(radius);
    expect(models.length).toBeLessThanOrEqual(fewest === 1 ? 1 : fewest * (1 + Math.log(matrix.length)));
  },
);
