import { createRandom } from '@theoremkit/core';
import { fitRotations } from '@theoremkit/so3-regression';
import { expect, test } from 'vitest';
import { about, axisOf, conjugate, inner, many, times } from '../oracles/rotations.js';

const random = createRandom(1);
const dipoles = ([p, q]) => inner(axisOf(p), axisOf(q));

/** Each body as Euler angles ZYX, and as a quaternion in columns whose names show no order. */
function rowsOf(f) {
  return many(300, () => {
    const angles = many(2, () => [6.28 * random.float(), Math.asin(2 * random.float() - 1), 6.28 * random.float()]);
    const bodies = angles.map((own) => own.map((angle, k) => about(2 - k, angle)).reduce(times));
    const cells = bodies.flatMap((q, body) => [...angles[body], ...q].map((value, k) => ['abcfghm'[k] + body, value]));
    return { ...Object.fromEntries(cells), e: f(bodies) + 0.05 * random.normal() };
  });
}

const ROWS = rowsOf(dipoles);
const euler = (axes) => (body) => ({ euler: [...'abc'].map((name) => name + body), axes, unit: 'radians' });
const quaternion = (order, inverse) => (body) => ({ quaternion: [...order].map((name) => name + body), inverse });
const fit = (rows, rotations) => fitRotations(rows, { target: 'e', rotations, maxSize: 100 });

test.each([
  ['a scalar that is last', [quaternion('ghmf')], 'scalar last'],
  ['inverses', [quaternion('fghm')], 'set `inverse`', rowsOf((row) => dipoles(row.map(conjugate)))],
  ['a needless `inverse`', [quaternion('fghm', true)], 'leave out `inverse`'],
  ['axes of the wrong case', [euler('zyx')], 'should be ZYX'],
  ['axes in reverse', [euler('XYZ')], 'should be ZYX'],
  ['axes in reverse and of the wrong case', [euler('xyz')], 'may be ZYX'],
  ['a scalar that is last beside Euler angles', [euler('ZYX'), quaternion('ghmf')], 'scalar last'],
])('notices %s, and the other reading is invariant', (_, [first, second = first], advice, rows = ROWS) => {
  const { otherReading, verdicts, warnings } = fit(rows, [first(0), second(1)]);
  expect([otherReading?.heldOutError, verdicts.invariant]).toEqual([expect.closeTo(0.05, 1), 'open']);
  expect(warnings).toContainEqual(expect.stringContaining(advice));
  expect(fit(rows, otherReading.rotations)).toMatchObject({
    basisSize: 10,
    verdicts: { invariant: 'clear' },
    otherReading: null,
  });
});

test.each([quaternion('fghm'), euler('ZYX')])('an outside field is not taken for a misreading (form %#)', (form) => {
  const rows = rowsOf((row) => dipoles(row) + 0.5 * axisOf(row[0])[2]);
  expect(fit(rows, [form(0), form(1)])).toMatchObject({
    invariant: false,
    verdicts: { invariant: 'clear' },
    otherReading: null,
  });
});
