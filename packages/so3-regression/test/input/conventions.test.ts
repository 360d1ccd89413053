import { createRandom } from '@theoremkit/core';
import { columnSource } from '@theoremkit/core/internal/table';
import { fitRotations } from '@theoremkit/so3-regression';
import { expect, test } from 'vitest';
import { readRotations } from '../../src/input/read-rotations.js';
import references from '../fixtures/references.json';
import { axisOf, conjugate, draw, farthest, many, matrixOf } from '../oracles/rotations.js';

const random = createRandom(1);
const QS = many(100, () => draw(random));
const ANGLES = many(100, () => [2, 1, 2].map((halves) => halves * Math.PI * random.float()));
const DEGREES = ANGLES.map((angles) => angles.map((angle) => (angle * 180) / Math.PI));
const table = (names, rows) =>
  rows.map((cells, i) => ({ ...Object.fromEntries(names.map((name, k) => [name, cells[k]])), e: axisOf(QS[i])[0] }));
const read = (rotation, names, cells) => readRotations(columnSource(table(names, [cells])), [rotation]).matrices;
const fit = (form, list, rows, more) => {
  const names = list.split(',');
  return fitRotations(table(names, rows), { target: 'e', rotations: [{ [form]: names, ...more }], bandwidth: 2 });
};
const scalarLast = QS.map(([w, ...rest]) => [...rest, w]);
const ZYZ = { axes: 'ZYZ', unit: 'radians' };

test("Euler angles are SciPy's, in all 24 conventions and both units", () => {
  const euler = ['a', 'b', 'c'];
  expect(Object.keys(references.quaternions)).toHaveLength(24);
  for (const [axes, q] of Object.entries(references.quaternions)) {
    expect(farthest(read({ euler, axes, unit: 'radians' }, euler, references.angles), matrixOf(q))).toBeLessThan(1e-12);
    const degrees = references.angles.map((angle) => (angle * 180) / Math.PI);
    expect(
      farthest(read({ euler, axes, unit: 'degrees', inverse: true }, euler, degrees), matrixOf(conjugate(q))),
    ).toBeLessThan(1e-12);
  }
});

test('a stretched matrix is read as its nearest rotation', () => {
  const matrix = [...'abcdfghij'];
  const stretched = matrixOf(QS[0]).map((entry, k) => entry * [1.009, 0.991, 1][k % 3]);
  expect(farthest(read({ matrix }, matrix, stretched), matrixOf(QS[0]))).toBeLessThan(1e-14);
});

test.each([
  ['quaternion', 'x,y,z,w', scalarLast],
  ['quaternion', 'pose.orientation.x,pose.orientation.y,pose.orientation.z,pose.orientation.w', scalarLast],
  ['quaternion', 'QX_1,QY_1,QZ_1,QW_1', scalarLast],
  ['quaternion', 'q_i,q_j,q_k,q_real', scalarLast],
  ['matrix', 'r11,r21,r31,r12,r22,r32,r13,r23,r33', QS.map((q) => matrixOf(conjugate(q)))],
])('follows the names of the %s %s', (form, list, rows) => {
  const { model, warnings } = fit(form, list, rows);
  expect(farthest(model.toJSON().weights, fit('quaternion', 'a,b,c,d', QS).model.toJSON().weights)).toBeLessThan(1e-12);
  expect(warnings).toEqual([expect.stringContaining('by their names')]);
});

test.each([
  [
    'quaternion',
    'q1,q2,q3,q4',
    scalarLast.map((q) => q.map((part) => part * Math.sign(q[3]))),
    {},
    '"q4" looks like the scalar',
  ],
  ['euler', 'a,b,c', ANGLES.map(([a, b, c], i) => [a + i, b, c]), ZYZ, 'may be degrees'],
  [
    'euler',
    'a,b,c',
    ANGLES.map((angles) => angles.map((angle) => angle / 3)),
    { ...ZYZ, unit: 'degrees' },
    'may be radians',
  ],
  ['euler', 'roll,pitch,yaw', ANGLES, { ...ZYZ, axes: 'ZYX' }, 'usually about x, y and z'],
])('doubts the %s %s', (form, list, rows, more, message) => {
  expect(fit(form, list, rows, more).warnings).toEqual([expect.stringContaining(message)]);
});

test.each([
  ['quaternion', 'q0,q1,q2,q3', QS.map((q) => q.map((part) => part * Math.sign(q[0]))), {}],
  ['euler', 'yaw,pitch,roll', ANGLES, { ...ZYZ, axes: 'ZYX' }],
  ['euler', 'grad_a,b_deg,c_deg', DEGREES, { ...ZYZ, unit: 'degrees' }],
])('has no doubt of the %s %s', (form, list, rows, more) => {
  expect(fit(form, list, rows, more).warnings).toEqual([]);
});

test.each([
  ['quaternion', 'w,x,y,z', QS.with(2, [1.02, 0, 0, 0]), {}, /Row 3 of "w", .* norm .* 1.02/],
  ['quaternion', 'w,x,y,z', QS.with(2, [0, 0, 0, 0]), {}, /Row 3 .* is 0\./],
  ['quaternion', 'w,x,y,z', QS.with(2, [Infinity, 0, 0, 0]), {}, 'Row 3 of column "w" has Infinity'],
  ['quaternion', 'w,x,y,z', QS.slice(0, 7), {}, 'needs 8 rows'],
  ['quaternion', 'x,y,z', QS, {}, 'needs 4 different columns'],
  ['quaternion', 'w,x,y,z', QS, ZYZ, 'only to `euler`'],
  ['matrix', 'a,b,c,d,f,g,h,i,j', QS.map((q) => matrixOf(q).map((entry) => -entry)), {}, 'reflection'],
  ['matrix', 'a,b,c,d,f,g,h,i,j', QS.map((q) => matrixOf(q).with(0, 2)), {}, 'right angles'],
  ['euler', 'a,b,c', ANGLES, { unit: 'radians' }, '`euler` needs `axes` and `unit`'],
  ['euler', 'a,b,c', ANGLES, { ...ZYZ, axes: 'ZyZ' }, '`axes` must be'],
  ['euler', 'a,b,c', DEGREES, ZYZ, 'as degrees would'],
  ['euler', 'a,b,c', ANGLES, { ...ZYZ, unit: 'degrees' }, 'as radians would'],
  ['euler', 'a (deg),b,c', ANGLES, ZYZ, 'the name "a (deg)" says degrees'],
])('refuses the %s %s (case %#)', (form, list, rows, more, message) => {
  expect(() => fit(form, list, rows, more)).toThrow(message);
});

test('a row with an incomplete rotation is counted, and has no prediction', () => {
  const rows = QS.with(1, [null, 0, 0, 1]);
  const { model, excludedRows } = fit('quaternion', 'w,x,y,z', rows);
  const some = table([...'wxyz'], rows.slice(0, 3));
  expect([excludedRows, model.torques(some)[1]]).toEqual([1, null]);
  expect(model.predict(some)).toEqual([expect.closeTo(some[0].e, 4), null, expect.closeTo(some[2].e, 4)]);
});

test("a model's errors name no option of the fit", () => {
  const { model } = fit('euler', 'a,b,c', ANGLES, ZYZ);
  expect(() => model.predict([{ d: 1 }])).toThrow('There is no column "a". ');
  expect(() => model.predict(table([...'abc'], DEGREES))).toThrow('The model takes radians, but');
});
