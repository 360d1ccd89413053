import { createRandom } from '@theoremkit/core';
import { readFile } from '@theoremkit/io/node';
import { fitRotations, RotationModel, wigner } from '@theoremkit/so3-regression';
import { beforeAll, expect, test } from 'vitest';
import { describeWithData } from './requirements.js';
import { theoremkit } from './run.js';

describeWithData("a real sensor's readings, against values computed with NumPy", (data) => {
  const paths = () => ['02', '03'].map((trial) => data(`rotations/broad-${trial}.csv`));
  const rotations = [{ quaternion: ['qw', 'qx', 'qy', 'qz'] }];
  let [early, late] = [];
  beforeAll(async () => {
    [early, late] = await Promise.all(paths().map(async (path) => (await readFile(path)).table.toRows()));
  });
  const fit = (target, more, rows = early) => fitRotations(rows, { target, rotations, test: late, ...more });

  test.each([
    ['acc_x', [4.7389, 0.4502, 0.6292, 1.2302, 1.8864]],
    ['mag_x', [22.3788, 1.1797, 2.9224, 7.9037, 9.8696]],
    ['mag_z', [29.9713, 2.314, 2.9271, 6.8063, 9.7233]],
  ])('the errors of %s by bandwidth', (target, expected) => {
    const fits = [2, 6, 12, 20].map((bandwidth) => fit(target, { bandwidth, penalty: 1 }));
    expect([fits[0].test.constantError, ...fits.map(({ testError }) => testError)]).toEqual(
      expected.map((error) => expect.closeTo(error, 4)),
    );
  });

  test("the weights are gravity and the Earth's field", () => {
    // After the constant come the entries of √3·R, with the axes in the order y, z, x.
    const weightsOf = (target) =>
      fit(target, { bandwidth: 2, penalty: 1 })
        .model.toJSON()
        .weights.map((weight) => Math.sqrt(3) * weight);
    const [gravity, field] = [weightsOf('acc_x'), weightsOf('mag_x')];
    expect([gravity[6], field[3], field[6]]).toEqual([9.777, 15.171, -41.857].map((value) => expect.closeTo(value, 3)));
  });

  test('projection refuses these orientations', () => {
    expect(() => fit('acc_x', { method: 'projection', bandwidth: 2 })).toThrow('χ² is 2,853 on 9 degrees');
  });

  // As the fit refuses, the means of y·φ are taken here, and a model is made of them.
  test.each([
    ['acc_x', 3.207],
    ['mag_x', 14.622],
    ['mag_z', 82.834],
  ])('and would have an error in %s of %d', (target, expected) => {
    const weights = new Array(10).fill(0);
    for (const { qw, qx, qy, qz, [target]: value } of early) {
      const functions = [1, ...wigner([qw, qx, qy, qz], 1).values.map((entry) => Math.sqrt(3) * entry)];
      for (const [k, entry] of functions.entries()) weights[k] += (value * entry) / early.length;
    }
    const model = RotationModel.fromJSON({ ...fit(target, { bandwidth: 2 }).model.toJSON(), weights });
    const squares = model.predict(late).reduce((total, value, i) => total + (value - late[i][target]) ** 2, 0);
    expect(Math.sqrt(squares / late.length)).toBeCloseTo(expected, 3);
  });

  test('holding out every fourth row is flattered into a bandwidth of 12', () => {
    // The tail is the rows that come last, once no column gives their time.
    const rows = early.map(({ time, ...row }) => row);
    const moved = [...rows.filter((_, i) => i % 4 < 3), ...rows.filter((_, i) => i % 4 === 3)];
    expect(fit('mag_x', { split: 'tail', maxSize: 200 }, moved)).toMatchObject({
      heldOutRows: 269,
      bandwidth: 12,
      heldOutError: expect.closeTo(0.715, 3),
      testError: expect.closeTo(6.707, 3),
    });
    // The last fit scales λ from the 807 training rows to all. This is the error if it does not.
    expect(fit('mag_x', { bandwidth: 12, penalty: 807e-5 }).testError).toBeCloseTo(6.805, 3);
  });

  test('keeping neighbours together more than halves the error of a shuffled series', () => {
    const [grouped, plain] = ['auto', 'random'].map((split) =>
      [0, 1, 2, 3, 4, 5, 6, 7].reduce((total, seed) => {
        const rows = createRandom(seed).shuffle(late.map(({ time, ...row }) => row));
        return total + fit('mag_x', { split, maxSize: 200, test: early }, rows).testError;
      }, 0),
    );
    expect(grouped).toBeLessThan(plain / 2);
  });

  test('with no options the command holds out the tail, and finds degree 1', () => {
    const [train, other] = paths();
    const result = JSON.parse(
      theoremkit(['rotations', train, '--target', 'mag_x', '--quaternion', 'qw,qx,qy,qz', '--test', other, '--json']),
    );
    expect(result).toMatchObject({
      split: 'tail',
      heldOutRows: 269,
      bandwidth: 2,
      testError: expect.closeTo(1.154, 3),
    });
  });

  test('so it does without the time column, or with the rows sorted, where a random split is flattered', () => {
    const quick = { maxSize: 200 };
    for (const rows of [early.map(({ time, ...row }) => row), early.toSorted((a, b) => a.mag_x - b.mag_x)]) {
      expect(fit('mag_x', quick, rows).testError).toBeCloseTo(1.154, 3);
    }
    const { testError, heldOutError } = fit('mag_x', { ...quick, split: 'random' });
    expect(testError).toBeGreaterThan(3 * heldOutError);
  });

  test('the model beats the constant, though the stretches of the series differ widely', () => {
    for (const target of ['acc_x', 'acc_y', 'mag_x', 'mag_y'])
      expect(fit(target, { maxSize: 200 }, late).beatsConstant).toBe(true);
  });
});
