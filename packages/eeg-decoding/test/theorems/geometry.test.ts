import { createRandom } from '@theoremkit/core';
import { symmetricEigen } from '@theoremkit/core/internal/numeric';
import fc from 'fast-check';
import { Matrix } from 'ml-matrix';
import { cohort } from 'test/support/eeg.js';
import { theorem } from 'test/support/theorem.js';
import { expect, test, vi } from 'vitest';
import { cspFilters, spatialPatterns } from '../../src/geometry/csp.js';
import { Hessian } from '../../src/geometry/hessian.js';
import { meanWhitening } from '../../src/geometry/mean.js';
import { inverseRoot, unpack } from '../../src/geometry/symmetric.js';
import { tangentMap } from '../../src/geometry/tangent.js';
import { fitDecoder } from '../../src/index.js';
import { recenter } from '../../src/study/recenter.js';
import { apart, draw, fromOurs, fromTriangle, logAt, mixed, power, triangle } from '../oracles/matrices.js';

const [seeds, sizes] = [fc.nat(), fc.integer({ min: 1, max: 12 })];
const near = (values, digits = 8) => values.map((value) => expect.closeTo(value, digits));
const meanLog = (point, all) =>
  all.reduce((total, one) => total.add(logAt(point, one)), Matrix.zeros(point.rows, point.rows)).div(all.length);
const meanOf = (covariances) => power(fromOurs(meanWhitening(covariances.map(triangle))), -2);

function tangent(point, covariance) {
  const out = new Float64Array(covariance.length);
  tangentMap(inverseRoot(unpack(point)))(covariance, out);
  return [...out];
}

test("the Hessian is the mean tangent vector's derivative, to the same bits without WebAssembly", () => {
  const { covariances } = draw(1, 6, 4);
  const direction = logAt(Matrix.eye(6), covariances.pop());
  const image = () => {
    const hessian = new Hessian(6, 3);
    for (const [k, one] of covariances.entries()) hessian.set(k, symmetricEigen(unpack(triangle(one))));
    return hessian.times(Float64Array.from(direction.to1DArray()));
  };
  const [before, after] = [-1e-5, 1e-5].map((step) =>
    meanLog(Matrix.eye(6).add(Matrix.mul(direction, step)), covariances),
  );
  const fast = image();
  expect([...fast]).toEqual(near(before.sub(after).div(2e-5).to1DArray(), 4));
  vi.stubGlobal('WebAssembly', undefined);
  expect(image()).toEqual(fast);
});

test('a pair of matrices worked out with SciPy', () => {
  const [a, b] = [Float64Array.of(2, 1, 2), Float64Array.of(1, 0, 4)];
  expect(tangent(a, b)).toEqual(near([-0.511850728, -0.892283472, 0.7995328]));
  expect(Math.hypot(...tangent(a, b))).toBeCloseTo(1.302848288, 8);
  expect([...spatialPatterns(a, b).values]).toEqual(near([0.682679487, 0.258496984]));
});

theorem(
  {
    claim: 'the spatial filters diagonalise both covariances, and no direction beats the first',
    source: 'textbook',
    runs: 0.2,
  },
  [seeds, sizes],
  (seed, size) => {
    const [a, b] = draw(seed, size, 2).covariances;
    const { values, filters } = spatialPatterns(triangle(a), triangle(b));
    expect(apart(mixed(new Matrix(filters), a), Matrix.diag([...values]))).toBeLessThan(1e-9);
    expect(apart(mixed(new Matrix(filters), b), Matrix.diag([...values].map((value) => 1 - value)))).toBeLessThan(1e-9);
    const random = createRandom(seed);
    const directions = Matrix.rand(30, size, { random: random.normal });
    const [own, other] = [a, b].map((matrix) => mixed(directions, matrix).diag());
    expect(Math.max(...own.map((value, i) => value / (value + other[i])))).toBeLessThan(values[0] + 1e-9);
    const ends = size > 4 ? [...filters.slice(0, 2), ...filters.slice(-2)] : filters;
    expect(fromOurs(cspFilters([a, b].map(triangle), 2)).to2DArray()).toEqual(ends);
  },
);

theorem(
  {
    claim: "a tangent vector's length is the Riemannian distance, which no invertible mixing of channels changes",
    source: 'textbook',
    runs: 0.2,
  },
  [seeds, sizes],
  (seed, size) => {
    const { covariances, mixing } = draw(seed, size, 2);
    const distance = logAt(...covariances).norm();
    for (const pair of [covariances, covariances.map((matrix) => mixed(mixing, matrix))]) {
      expect(Math.hypot(...tangent(...pair.map(triangle)))).toBeCloseTo(distance, 7);
    }
  },
);

theorem(
  { claim: 'the mean of two covariances is the midpoint of their geodesic', source: 'textbook', runs: 0.2 },
  [seeds, sizes],
  (seed, size) => {
    const [a, b] = draw(seed, size, 2).covariances;
    const midpoint = mixed(power(a, 0.5), power(mixed(power(a, -0.5), b), 0.5));
    expect(logAt(midpoint, meanOf([a, b])).norm()).toBeLessThan(1.1e-8);
  },
);

theorem(
  {
    claim: 'at the mean, the tangent vectors average to within 1e-8 of zero, however far apart they are',
    source: 'textbook',
    runs: 0.15,
  },
  [seeds, sizes, fc.integer({ min: 1, max: 12 }), fc.constantFrom(0.01, 1, 3)],
  (seed, size, count, spread) => {
    const { covariances } = draw(seed, size, count, spread);
    expect(meanLog(meanOf(covariances), covariances).norm()).toBeLessThan(1.1e-8);
  },
);

theorem(
  { claim: 're-centred covariances have the identity as their mean', source: 'related work', runs: 0.1 },
  [seeds, sizes],
  (seed, size) => {
    const { covariances, mixing } = draw(seed, size, 6, 0.5);
    const session = covariances.map((matrix) => Float32Array.from(triangle(mixed(mixing, matrix))));
    recenter(session, { method: 'csp', bands: [[4, 30]] });
    // They are kept as 32-bit floats.
    expect(
      meanLog(
        Matrix.eye(size),
        session.map((values) => fromTriangle(values, size)),
      ).norm(),
    ).toBeLessThan(1e-5);
  },
);

theorem(
  { claim: "a session's gain changes no prediction of a re-centred decoder", source: 'derived', runs: 0.08 },
  [seeds, fc.constantFrom('tangent', 'csp', 'filter-bank', 'band-power'), fc.constantFrom(1e-6, 0.3, 1000)],
  (seed, method, gain) => {
    const recordings = cohort({ people: 3, seed, rhythm: 3 });
    const { model } = fitDecoder(recordings.slice(2), { target: 'task', method, recenter: true });
    const session = recordings.slice(0, 2);
    const louder = session.map((one) => ({
      ...one,
      signals: one.signals.map((signal) => signal.map((value) => gain * value)),
    }));
    const chances = (given) => model.predict(given).map(({ probabilities }) => probabilities[0]);
    expect(chances(louder)).toEqual(near(chances(session), 3));
  },
);
