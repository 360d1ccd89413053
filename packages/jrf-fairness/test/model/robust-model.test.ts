import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RobustModel } from '../../src/index.js';
import { expectRefusal } from '../refusal.js';

const STORED = JSON.parse(readFileSync(new URL('../fixtures/robust-model-v1.json', import.meta.url), 'utf8'));
const model = RobustModel.fromJSON(STORED);

test('version 1 opens, and scores known, new and missing values as it prints', () => {
  const rows = [
    { age: 50, job: 'cook' },
    { age: null, job: 'pilot' },
    { age: 40, job: null },
  ];
  expect(model.predictProba(rows).map(([no, yes]) => Math.log(yes / no))).toEqual(
    [1.125, -1.875, 0.375].map((z) => expect.closeTo(z, 12)),
  );
  expect(model.predict(rows)).toEqual(['yes', 'no', 'yes']);
  expect(model.predict([])).toEqual([]);
  expect(model.toJSON()).toEqual(STORED);
  expect(String(model).split('\n')).toEqual([
    'hired is yes if these add up to more than 0, and otherwise no:',
    '  +0.125  always',
    '  +1.500  × (age − 40) / 10',
    '  -2.000  if age is missing',
    '  -0.500  if job = cook',
    '  +0.500  if job = nurse',
    '  +0.250  if job is missing',
  ]);
});

test('it is read-only, and refuses what it cannot weigh or export', () => {
  expect(() => model.layers[0].biases.fill(0)).toThrow(TypeError);
  expectRefusal(() => model.predict([{ age: Infinity, job: 'cook' }]), 'INVALID_DATA', /Row 1 of column "age"/);
  const layers = [...STORED.layers, { weights: [[1]], biases: [0] }];
  expectRefusal(() => RobustModel.fromJSON({ ...STORED, layers }).toSQL(), 'INVALID_OPTION', /hidden layers/);
  const features = STORED.features.with(0, { ...STORED.features[0], kind: 'date' });
  expectRefusal(() => RobustModel.fromJSON({ ...STORED, features }).toSQL(), 'INVALID_OPTION', /date "age"/);
});

test.each([
  [{ version: 2 }, 'NEWER_VERSION', /version 2/],
  [{ classes: ['no'] }, 'INVALID_FORMAT', /two labels/],
  [{ layers: [] }, 'INVALID_FORMAT', /layers/],
  [{ features: STORED.features.slice(1) }, 'INVALID_FORMAT', /layers\[0\].weights must be 4 lists/],
  [{ features: [{ ...STORED.features[0], scale: 0 }] }, 'INVALID_FORMAT', /scale/],
  [{ layers: [{ ...STORED.layers[0], biases: ['1; DROP'] }] }, 'INVALID_FORMAT', /biases/],
])('a damaged model is refused: %#', (change, code, message) => {
  expectRefusal(() => RobustModel.fromJSON({ ...STORED, ...change }), code, message);
});
