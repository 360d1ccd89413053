import { fitMap, fitProbes, MapModel, ProbesModel } from '@theoremkit/behavior-geometry';
import { describe, expect, test } from 'vitest';
import { long, upTo } from './oracles/tables.js';

const known = (scoreOf) => long(upTo(6).map((i) => upTo(4).map((j) => scoreOf(((i + j) % 5) / 4))));
const asLong = (...models) => long(models, { prefix: 'new' });
const asWide = (...models) =>
  models.map((scores, k) => ({ model: `new${k}`, ...Object.fromEntries(scores.map((x, j) => [`q${j}`, x])) }));
const saved = (kind, { model }) => kind.fromJSON(JSON.stringify(model));

describe.each([
  ['probes', (data, options) => saved(ProbesModel, fitProbes(data, { ...options, count: 4 }))],
  ['a map', (data, options) => saved(MapModel, fitMap(data, options))],
])('%s', (_, fit) => {
  test.each([
    [100, [0.2, 0.9, 1, 0.7]],
    [100, [1, 5, 4, 4]],
    [100, [7, 10, 8, 0]],
    [10, [1, 5, 4, 4]],
    [5, [1, 1, 1, 1]],
    [1, [20, 90, 100, 70]],
  ])('on a scale to %d refuses %j, also beside a sound model', (top, scores) => {
    const model = fit(known((share) => top * share));
    for (const form of [asLong, asWide]) {
      expect(() => model.predict(form([top, 0, top, 0], scores))).toThrow(/"new1" seems .* another scale.*`sameScale`/);
    }
  });

  test('lets a very weak model through', () => {
    const model = fit(known((share) => 100 * share));
    expect(model.predict(asLong([0, 0, 0, 0], [0, 3, 12, 1]))).toHaveLength(2);
    expect(model.predict(asLong([0, 1, 0, 1]), { sameScale: true })).toHaveLength(1);
  });

  test.each([asLong, asWide])('takes no new label for a fail unless told to (%$)', (form) => {
    const model = fit(
      known((share) => (share > 0.5 ? 'pass' : share > 0 ? 'fail' : 'error')),
      { positive: 'pass' },
    );
    const all = (label) => upTo(4).map(() => label);
    for (const scores of [all(1), all(true), ['pass', 'Passed', 'fail', 'pass']]) {
      expect(() => model.predict(form(all('pass'), scores))).toThrow(/known models had "pass", "error", "fail"/);
    }
    expect(() => model.predict(form(all(1)), { positive: 'pass' })).toThrow(/`sameScale`/);
    const answer = (scores, options) => model.predict(form(scores), options).map(({ warnings, ...rest }) => rest);
    expect(answer(all(1), { positive: 1 })).toEqual(answer(all('pass')));
    expect(answer(['fail', 'error', 'fail', 'fail'])).toEqual(answer(all('fail')));
    expect(answer(['fail', 'timeout', 'fail', 'fail'], { sameScale: true })).toEqual(answer(all('fail')));
  });

  test('asks for `positive` where scores are labels', () => {
    for (const form of [asLong, asWide]) {
      expect(() => fit(form(...upTo(5).map(() => ['pass', 'fail', 'pass', 'fail'])))).toThrow('`positive`');
    }
  });
});
