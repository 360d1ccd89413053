import { fitMap, MapModel } from '@theoremkit/behavior-geometry';
import { expect, test } from 'vitest';
import stored from './fixtures/map-v1.json' with { type: 'json' };
import { long, near } from './oracles/tables.js';

const bits = (...rows) => rows.map((row) => [...row].map(Number));
const KNOWN = long(bits('0000', '1000', '1110', '1111'));
const NEW = long(bits('1011'), { prefix: 'new' });
const { model, eigenvalues } = fitMap(KNOWN);

test('four models have the reference eigenvalues, and version 1 places a fifth as a fresh fit does', () => {
  expect(eigenvalues).toEqual(near([0.654508, 0.125, 0.095492]));
  const [{ coordinates }] = model.predict(NEW);
  expect(coordinates.map(Math.abs)).toEqual(near([0.185874, 0.176777, 0.30075], 5));
  expect(MapModel.fromJSON(stored).predict(NEW)[0].coordinates).toEqual(near(coordinates));
});

test('the order of the models does not flip an axis', () => {
  const reversed = fitMap(long(bits('1111', '1110', '1000', '0000')));
  expect(reversed.model.predict(NEW)[0].coordinates).toEqual(near(model.predict(NEW)[0].coordinates));
});

test('nearest takes new rows, some of their items, or a known name, among donors if given', () => {
  const listed = (...args) => model.nearest(...args)[0].neighbors.map((own) => [own.model, near(own.distance ** 2)]);
  expect([
    ['m3', 0.25],
    ['m1', 0.5],
  ]).toEqual(listed(NEW, { count: 2 }));
  expect([
    ['m1', 0],
    ['m0', 0.5],
  ]).toEqual(listed(NEW.slice(0, 2), { donors: ['m0', 'm1'] }));
  expect([['m1', 0.25]]).toEqual(listed('m0', { count: 1 }));
  expect(() => model.nearest('m9')).toThrow(/no model "m9"/);
  expect(() => model.nearest(NEW, { donors: ['x'] })).toThrow(/"x" for `donors`/);
});

test('placing takes every item, so a map can be fitted to just some', () => {
  expect(() => model.predict(NEW.slice(0, 2))).toThrow('"new0" is missing 2 of the 4 items: "q2", "q3"');
  const part = fitMap(KNOWN, { items: ['q0', 'q1'] });
  expect(part.model.predict(NEW.slice(0, 2))[0].coordinates).toEqual(near(part.positions[1].coordinates));
});

test('embeddings are arrays, JSON text or columns, and distances are per item', () => {
  const rows = [
    [0, 0],
    [3, 4],
  ].flatMap(([x, y], model) => [0, 1].map((item) => ({ model, item, x, y, list: [x, y], text: `[${x},${y}]` })));
  for (const embedding of ['list', 'text', ['x', 'y']]) {
    const fit = fitMap(rows, { embedding });
    expect(
      MapModel.fromJSON(fit.model.toJSON())
        .predict(rows)
        .map(({ coordinates }) => coordinates),
    ).toEqual(near([[-2.5], [2.5]]));
    expect(fit.model.cover({ count: 1 }).radius).toBe(5);
  }
  expect(() => fitMap(rows.with(1, { ...rows[1], list: [1] }), { embedding: 'list' })).toThrow(/row 2 has 1 number/);
});

test('identical models have no axes, whatever their scores', () => {
  const fit = fitMap(long([0, 1, 2].map(() => [0.1, 0.7, 1e6 / 3])));
  expect(fit).toMatchObject({ eigenvalues: [], explained: 1 });
  expect(MapModel.fromJSON(JSON.stringify(fit.model)).cover({ count: 2 })).toMatchObject({ models: ['m0'], radius: 0 });
});

test.each([{ results: [[1]] }, { axes: [] }, { models: ['a', 'a', 'b', 'c'] }, { columns: { x: 1 } }])(
  'refuses the damage %j',
  (damage) => {
    expect(() => MapModel.fromJSON({ ...stored, ...damage })).toThrow(/damaged/);
  },
);

test('a model that lacks items costs no other its coordinates', () => {
  const placed = model.place([...long(bits('10'), { prefix: 'part' }), ...NEW]);
  expect(placed.map(({ coordinates }) => coordinates)).toEqual([null, model.predict(NEW)[0].coordinates]);
});

test('filled gaps make no score, and a model that is mostly gaps is nobody’s neighbour', () => {
  const rows = [...KNOWN, ...long(bits('111', '1'), { prefix: 'part' })];
  const fit = fitMap(rows);
  expect(fit.positions.slice(4)).toMatchObject([{ model: 'part0', score: 1, items: 3 }]);
  expect(fit.warnings[0]).toMatch(/mostly be filled in: "part1"/);
  expect(fitMap(rows, { items: ['q0'] }).positions[5]).toMatchObject({ score: null, items: 1 });
});
