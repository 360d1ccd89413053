import { expect, test } from 'vitest';
import { axpy, dot } from '../../src/index.js';
import { expectRefusal } from '../support/refusal.js';

const LENGTHS = [0, 1, 5, 95, 96, 97, 98, 99, 2047, 2048, 2049, 6151];
const ramp = (length, period) => new Float64Array(length).map((_, i) => (i % period) + 1);

test.each([...LENGTHS, 2 ** 21 + 3])('dot counts each of %i terms once', (length) => {
  const [x, y] = [ramp(length, 7), ramp(length, 11)];
  expect(dot(x, y)).toBe(x.reduce((sum, value, i) => sum + value * y[i], 0));
});

test.each(LENGTHS)('axpy on %i values writes to its output and nowhere else', (length) => {
  const [x, y] = [ramp(length, 7), ramp(length, 11)];
  const wanted = x.map((value, i) => 0.1 * value + y[i]);
  const padded = new Float64Array(length + 2);
  const out = padded.subarray(1, length + 1);
  expect(axpy(0.1, x, y)).toEqual(wanted);
  expect(axpy(0.1, x, y, out)).toBe(out);
  expect([...padded]).toEqual([0, ...wanted, 0]);
  expect([x, y]).toEqual([ramp(length, 7), ramp(length, 11)]);
});

test.each([3, 5000])('axpy on %i values works in place on either input', (length) => {
  const [x, y] = [ramp(length, 7), ramp(length, 11)];
  const wanted = axpy(3, x, y);
  expect(axpy(3, x, ramp(length, 11), x)).toEqual(wanted);
  expect(axpy(3, ramp(length, 7), y, y)).toEqual(wanted);
});

test('axpy takes neighbouring views of one buffer, but not overlapping ones', () => {
  const all = Float64Array.of(1, 2, 3, 4);
  expect([...axpy(2, all.subarray(0, 2), [0, 0], all.subarray(2))]).toEqual([2, 4]);
  expectRefusal(() => axpy(2, all.subarray(0, 3), [0, 0, 0], all.subarray(1)), 'INVALID_DATA', 'overlaps');
});

test.each([
  [() => dot([1, 2], [1]), 'SHAPE_MISMATCH', 'x has 2 values, but y has 1.'],
  [() => dot([1, '2'], [1, 2]), 'INVALID_DATA', 'x[1] must be a number, got "2".'],
  [() => dot([1], 1), 'INVALID_DATA', 'y must be an array of numbers, got 1.'],
  [() => dot([1], BigInt64Array.of(1n)), 'INVALID_DATA', 'y[0] must be a number, got 1n.'],
  [() => axpy('2', [1], [1]), 'INVALID_DATA', 'scale must be a number, got "2".'],
  [() => axpy(2, [1], [1, 2]), 'SHAPE_MISMATCH', 'x has 1 value, but y has 2.'],
  [() => axpy(2, [1], [1], new Float64Array(2)), 'SHAPE_MISMATCH', 'but out has 2.'],
  [() => axpy(2, [1], [1], [0]), 'INVALID_DATA', 'out must be a Float64Array'],
])('bad input %# is refused', (work, code, message) => expectRefusal(work, code, message));
