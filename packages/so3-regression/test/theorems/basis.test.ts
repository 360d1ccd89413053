import { createRandom, gram } from '@theoremkit/core';
import { RotationModel } from '@theoremkit/so3-regression';
import fc from 'fast-check';
import { theorem } from 'test/support/theorem.js';
import { expect, test } from 'vitest';
import { blocksOf, sizeOf } from '../../src/basis/blocks.js';
import { batches } from '../../src/basis/expansion.js';
import { kernelMatrix } from '../../src/basis/kernel.js';
import { basisSize, effectiveDimension } from '../../src/basis/shape.js';
import {
  about,
  conjugate,
  draw,
  farthest,
  inner,
  maierSaupe,
  many,
  matrixOf,
  plainKernel,
  quadrature,
  rotationsOf,
  rowOf,
  times,
  total,
  unit,
} from '../oracles/rotations.js';

const orientations = (rows) => ({
  bodies: rows[0].length,
  count: rows.length,
  matrices: Float64Array.from(rows.flat().flatMap(matrixOf)),
});

function functionsOf(rows, shape) {
  const functions = [];
  for (const [batch] of batches(blocksOf(rows[0].length, shape), orientations(rows))) {
    functions.push(...many(batch.rows, (i) => batch.values.slice(i * batch.columns, (i + 1) * batch.columns)));
  }
  return functions;
}

const kernelOf = (rows, shape) => kernelMatrix(blocksOf(rows[0].length, shape), orientations(rows)).values;
const modelOf = (bodies, shape, weights) =>
  RotationModel.fromJSON({
    format: 'theoremkit/rotation-model',
    version: 1,
    target: 'e',
    rotations: rotationsOf(bodies),
    ...shape,
    weights,
  });

const problems = (invariant) =>
  fc
    .record(
      {
        bodies: fc.integer({ min: 1, max: 4 }),
        less: fc.nat(2),
        invariant,
        bandwidth: fc.integer({ min: 2, max: 16 }),
        seed: fc.nat(),
      },
      { noNullPrototype: true },
    )
    .map(({ bodies, less, seed, ...rest }) => {
      const random = createRandom(seed);
      const shape = { ...rest, bodyOrder: Math.max(1, bodies - less) };
      return { bodies, shape, random, rows: many(2, () => many(bodies, () => draw(random))) };
    })
    .filter(({ bodies, shape }) => basisSize(bodies, shape) < 6000);

// The mean of an invariant function does not depend on the first body's orientation, so that one is fixed.
const GRIDS = [
  [[8], { invariant: false, bodyOrder: 1, bandwidth: 20 }],
  [[2, 2], { invariant: false, bodyOrder: 2, bandwidth: 4 }],
  [[0, 6], { invariant: true, bodyOrder: 2, bandwidth: 24 }],
  [[0, 4, 4], { invariant: true, bodyOrder: 3, bandwidth: 10 }],
  [[0, 2, 2, 2], { invariant: true, bodyOrder: 4, bandwidth: 8 }],
];

theorem(
  { claim: 'the basis is orthonormal, by exact quadrature', source: 'derived', runs: 0.005 },
  [fc.nat()],
  (seed) => {
    const offset = draw(createRandom(seed));
    for (const [degrees, shape] of GRIDS) {
      const nodes = degrees.reduce(
        (grid, degree) =>
          quadrature(degree).flatMap(({ q, weight }) =>
            grid.map((node) => ({ row: [...node.row, times(offset, q)], weight: node.weight * weight })),
          ),
        [{ row: [], weight: 1 }],
      );
      const weighted = functionsOf(
        nodes.map(({ row }) => row),
        shape,
      ).map((row, i) => row.map((value) => value * Math.sqrt(nodes[i].weight)));
      const { rows, values } = gram(weighted);
      expect(
        farthest(
          values,
          values.map((_, k) => Number(k % (rows + 1) === 0)),
        ),
      ).toBeLessThan(1e-11);
    }
  },
);

theorem(
  { claim: 'the kernel is the product of the bases, and k(R, R) is their size', source: 'derived', runs: 0.4 },
  [problems(fc.boolean())],
  ({ bodies, shape, rows }) => {
    const [one, other] = functionsOf(rows, shape);
    const [size, across] = [basisSize(bodies, shape), inner(one, other)];
    expect(one).toHaveLength(size);
    expect(farthest(kernelOf(rows, shape), [size, across, across, size])).toBeLessThan(1e-12 * size);
    if (!shape.invariant) expect(across).toBeCloseTo(plainKernel(...rows, shape.bodyOrder, shape.bandwidth), 8);
  },
);

theorem(
  {
    claim: 'the invariant basis is complete: its kernel is the mean of the plain one over common turns',
    source: 'derived',
    runs: 0.15,
  },
  [problems(fc.constant(true))],
  ({ shape, rows: [one, other] }) => {
    const { bodyOrder, bandwidth } = shape;
    const turned = quadrature(Math.min(6, bandwidth >> 1)).map(
      ({ q, weight }) =>
        weight *
        plainKernel(
          one.map((r) => times(q, r)),
          other,
          bodyOrder,
          bandwidth,
        ),
    );
    expect(inner(...functionsOf([one, other], shape))).toBeCloseTo(total(turned), 9);
  },
);

theorem(
  {
    claim: 'the basis grows as Λ^(d/2), where d is 3 × the body order, less 3 if invariant',
    source: 'paper',
    runs: 0.05,
  },
  [fc.boolean(), fc.integer({ min: 2, max: 4 })],
  (invariant, bodyOrder) => {
    const [narrow, wide] = [300, 1200].map((bandwidth) => basisSize(4, { invariant, bodyOrder, bandwidth }));
    expect(Math.abs(Math.log2(wide / narrow) - effectiveDimension({ invariant, bodyOrder }))).toBeLessThan(0.2);
  },
);

theorem(
  { claim: 'torques match central differences, and sum to zero under invariance', source: 'derived', runs: 0.2 },
  [problems(fc.boolean())],
  ({ bodies, shape, random, rows: [row] }) => {
    const model = modelOf(bodies, shape, unit(many(basisSize(bodies, shape), random.normal)));
    const [torques] = model.torques([rowOf(row)]);
    const nudged = (k, angle) =>
      rowOf(row.map((q, body) => (body === Math.floor(k / 3) ? times(about(k % 3, angle), q) : q)));
    const [before, after] = [-1e-5, 1e-5].map((angle) => model.predict(many(3 * bodies, (k) => nudged(k, angle))));
    expect(
      farthest(
        torques.flat(),
        before.map((value, k) => (value - after[k]) / 2e-5),
      ),
    ).toBeLessThan(1e-7);
    if (shape.invariant)
      expect(
        farthest(
          many(3, (k) => total(torques.map((torque) => torque[k]))),
          [0, 0, 0],
        ),
      ).toBeLessThan(1e-12);
  },
);

const X = [
  [1, 2, 3, 4],
  [2, -1, 0, 1],
  [1, 1, -1, 2],
].map(unit);
const OTHER = [
  [1, 1, 0, 0],
  [1, 0, 2, 0],
  [3, 0, 0, 1],
].map(unit);
const BOTH = { invariant: true, bodyOrder: 2, bandwidth: 12 };

test.each([
  [false, 3, 45.001408919],
  [false, 2, 46.904266062],
  [true, 3, 49.501620761],
  [true, 2, 17.05194457],
])('with invariant %s and body order %i, the reference kernel is %d', (invariant, bodyOrder, kernel) => {
  expect(kernelOf([X, OTHER], { invariant, bodyOrder, bandwidth: 12 })[1]).toBeCloseTo(kernel, 8);
});

test('inverse rotations give another invariant kernel', () => {
  expect(kernelOf([X.map(conjugate), OTHER.map(conjugate)], BOTH)[1]).toBeCloseTo(-4.373349, 6);
});

test('the Maier-Saupe energy is one weight of −1/√5 for each pair', () => {
  const weights = blocksOf(3, BOTH).flatMap(({ size }) =>
    many(size, (k) => (size === 25 && k === 12 ? -1 / Math.sqrt(5) : 0)),
  );
  const model = modelOf(3, BOTH, weights);
  expect(farthest(model.predict([rowOf(X), rowOf(OTHER)]), [1.017808012, maierSaupe(OTHER)])).toBeLessThan(1e-9);
  expect(farthest(model.torques([rowOf(X)])[0][0], [-0.05756614, -0.20970522, 1.36513983])).toBeLessThan(1e-8);
});

test('counting agrees with listing, for many bodies too', () => {
  for (const [bodies, bodyOrder, bandwidth] of [
    [4, 4, 30],
    [6, 6, 12],
    [20, 3, 10],
    [2, 2, 600],
    [3, 3, 60],
  ]) {
    const shape = { invariant: true, bodyOrder, bandwidth };
    expect(basisSize(bodies, shape)).toBe(sizeOf(blocksOf(bodies, shape)));
  }
});
