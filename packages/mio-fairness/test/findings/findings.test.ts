import { createRandom } from '@theoremkit/core';
import { expect, test } from 'vitest';
import { audit, auditLinear } from '../../src/index.js';

/** Each sex and age has `size` rows of each race, of which the share `rateOf` is hired. */
function applicants(sizes, rateOf) {
  return Object.entries(sizes).flatMap(([race, size]) =>
    ['f', 'm'].flatMap((sex) =>
      ['young', 'middle', 'old'].flatMap((age) =>
        Array.from({ length: size }, (_, i) => ({ race, sex, age, hired: i < size * rateOf({ race, sex, age }) })),
      ),
    ),
  );
}
const OPTIONS = { protected: ['sex', 'race', 'age'], outcome: 'hired', permutations: 0 };
const texts = ({ findings }) => findings.map(({ text }) => text);

test('a small group that is shut out comes first, once, though it is within γ and the favoured rank higher', async () => {
  const rows = applicants({ a: 800, b: 800, c: 25 }, ({ race }) => ({ a: 0.52, b: 0.5, c: 0 })[race]);
  const result = audit(rows, { ...OPTIONS, measure: 'spsf', gamma: 0.01, minRatio: 0.8 });
  expect(result).toMatchObject({ fair: true, ratio: { standing: 'over', worst: { text: 'race = c', ratio: 0 } } });
  expect(result.subgroups[0].text).toBe('race = a');
  expect(result.findings).toMatchObject([
    { text: 'race = c', size: 150, rate: { hits: 0 }, restRate: { value: 0.51 }, ratio: 0, peer: { text: 'race = a' } },
  ]);
  expect(texts(await auditLinear(rows, { ...OPTIONS, permutations: undefined, solver: 'native' }))).toEqual([
    'race = c',
  ]);
  expect(texts(audit(rows, { ...OPTIONS, timeLimitMs: 0 }))).toEqual(['race = c']);
});

test('two harms that overlap are two findings, and their intersection is not a third', () => {
  const rows = applicants({ a: 400, b: 400 }, ({ race, sex }) => (race === 'b' ? 0.5 : 0.6) * (sex === 'f' ? 0.75 : 1));
  expect(texts(audit(rows, OPTIONS))).toEqual(['sex = f', 'race = b']);
  expect(texts(audit(rows, { ...OPTIONS, top: 1 }))).toEqual(['sex = f']);
  expect(texts(audit(rows, { ...OPTIONS, adverse: true }))).toEqual(['sex = m', 'race = a']);
});

test('a part of a finding that is far worse off than the rest of it is a finding too', () => {
  const rows = applicants({ a: 1000, b: 20 }, ({ race, sex }) => (sex === 'm' ? 0.6 : race === 'a' ? 0.4 : 0));
  expect(texts(audit(rows, OPTIONS))).toEqual(['sex = f', 'sex = f and race = b']);
});

test('a group with small survey weights is judged by its rows, and a few heavy rows prove nothing', () => {
  const rows = applicants({ a: 200, b: 10, c: 1 }, ({ race }) => (race === 'a' ? 0.3 : 0));
  const weights = rows.map(({ race }) => ({ a: 100, b: 0.5, c: 400 })[race]);
  expect(texts(audit(rows, { ...OPTIONS, weights }))).toEqual(['race = b']);
});

test('a table of counts that is read as a survey gets a warning', () => {
  const data = { g: ['a', 'a', 'b', 'b'], h: [1, 0, 1, 0], n: [600, 400, 400, 600] };
  const options = { protected: 'g', outcome: 'h', weights: 'n' };
  expect(audit(data, options).warnings).toEqual([expect.stringContaining('`weightsAreCounts`')]);
  expect(audit(data, { ...options, weightsAreCounts: true })).toMatchObject({
    findings: [{ text: 'g = b' }],
    warnings: [],
  });
});

test('with no finding, the gap that could hide shrinks with the root of the rows', () => {
  const [few, many] = [10, 1000].map((size) =>
    audit(
      applicants({ a: size, b: size }, () => 0.5),
      OPTIONS,
    ),
  );
  expect([few.findings, many.findings]).toEqual([[], []]);
  // 4,000 of one age against 8,000 of the others.
  expect(many.hiddenGaps[0].gap).toBeCloseTo(1.96 * Math.sqrt(0.25 / 4000 + 0.25 / 8000), 4);
  expect(few.hiddenGaps[0].gap / many.hiddenGaps[0].gap).toBeCloseTo(10, 0);
});

test('a group that has no such error rate passes no limit on it', () => {
  const data = { g: ['a', 'a', 'a', 'b', 'b'], y: [1, 1, 0, 0, 0], p: [1, 0, 0, 0, 1] };
  const options = { protected: 'g', outcome: 'p', truth: 'y', gamma: 0.5 };
  expect(audit(data, { ...options, measure: 'fnsf' })).toMatchObject({
    fair: null,
    untested: ['g = b has no false-negative rate, as it has no row whose truth is a yes.'],
  });
  expect(audit(data, { ...options, measure: 'fpsf' }).fair).toBe(true);
});

test('a least ratio is met, undecided or broken, in intersections of any columns', () => {
  const standing = (size, rate, extra) => {
    const rows = applicants({ a: size, b: size }, ({ race, age }) => (race === 'b' && age === 'old' ? rate : 0.5));
    const options = { ...OPTIONS, protected: ['sex', 'site', 'race', 'age'], minRatio: 0.8, ...extra };
    return audit(
      rows.map((row) => ({ ...row, site: 'x' })),
      options,
    ).ratio.standing;
  };
  expect([standing(10, 0.4), standing(10, 0.3), standing(1000, 0.3)]).toEqual(['within', 'undecided', 'over']);
  expect(standing(1000, 0.3, { reference: { race: 'b', age: 'old' } })).toBe('within');
  expect(standing(1000, 0.7, { adverse: true })).toBe('over');
});

test('where there are too many subgroups, the search ends and says how far it got', () => {
  const random = createRandom(0);
  const names = Array.from({ length: 40 }, (_, j) => `a${j}`);
  const data = Object.fromEntries(
    [...names, 'h'].map((name) => [name, Array.from({ length: 1000 }, () => random.integer(2))]),
  );
  const outcome = data.h.map((h, row) => h * (1 - data.a7[row] * data.a31[row]));
  const result = audit(data, { protected: names, outcome, gamma: 1, decideOnly: true });
  expect(texts(result)).toEqual(['a7 = 1 and a31 = 1']);
  expect(result.findingsLength).toBe(2);
});

test('a table without its usual reference passes no ratio', () => {
  const check = (sizes, rates, extra) =>
    audit(
      applicants(sizes, ({ race }) => rates[race]),
      { ...OPTIONS, minRatio: 0.8, ...extra },
    ).ratio;
  expect(check({ a: 100, b: 4 }, { a: 0, b: 1 })).toMatchObject({ standing: 'over', value: 0 });
  expect(check({ a: 100, b: 100, c: 2 }, { a: 0.5, b: 0.1, c: 0.5 }, { reference: 'c', minSize: 30 }).standing).toBe(
    'undecided',
  );
});

test('a lone large group that is far behind a small one is over the limit, and a tiny lead is not', () => {
  const check = (rates, b) =>
    audit(
      applicants({ a: 8, b }, ({ race }) => rates[race]),
      { ...OPTIONS, protected: 'race', minRatio: 0.8 },
    ).ratio;
  expect(check({ a: 0.25, b: 1 }, 4)).toMatchObject({ standing: 'over', value: 0.25, worst: { text: 'race = a' } });
  expect(check({ a: 0.75, b: 1 }, 1).standing).toBe('within');
});

test('people who did not say are no reference, and a gap to them alone accuses nobody', () => {
  const rates = { a: 0.4, b: 0.4, Unknown: 0.9, 'Prefer not to say': 0.9 };
  const rows = applicants({ a: 100, b: 100, Unknown: 30, 'Prefer not to say': 20 }, ({ race }) => rates[race]);
  expect(audit(rows, { ...OPTIONS, minRatio: 0.8 })).toMatchObject({
    findings: [],
    favoured: { text: 'race = Unknown' },
    ratio: { standing: 'within' },
  });
});

test('an undecided ratio names the group that is most surely under it, and not the tiniest', () => {
  const rows = [
    ...applicants({ a: 100, b: 40 }, ({ race }) => (race === 'a' ? 0.6 : 0.45)),
    { race: 'c', hired: false },
  ];
  expect(audit(rows, { ...OPTIONS, protected: 'race', minRatio: 0.8 }).ratio).toMatchObject({
    standing: 'undecided',
    value: 0,
    worst: { text: 'race = b' },
  });
});
