import { createRandom } from '@theoremkit/core';
import { describe, expect, test } from 'vitest';
import { fitLinear, fitRuleSet } from '../../src/index.js';

/** Hiring follows the score, with a higher bar for one sex. Most other columns are noise. */
function applicants(count, seed = 0) {
  const random = createRandom(seed);
  return Array.from({ length: count }, (_, i) => {
    const [sex, score] = [['f', 'm'][i % 2], random.integer(100)];
    const hired = score >= (sex === 'f' ? 70 : 40) ? 'hired' : 'rejected';
    return { id: `P${i}`, sex, score, luck: random.float(), job: 'abcdefgh'[random.integer(8)], hired };
  });
}
const ROWS = applicants(400);
const BLIND = { target: 'hired', positive: 'hired', protected: 'sex', maxFeatures: 6 };
const OPTIONS = { ...BLIND, features: ['sex', 'score', 'luck', 'job'], gamma: 0.01 };

describe.each([fitRuleSet, fitLinear])('%o', (fit) => {
  test('learns from a raw table, in its own labels, and pays for fairness', async () => {
    const [fair, free] = await Promise.all([0.01, 1].map((gamma) => fit(ROWS, { ...OPTIONS, gamma })));
    expect(new Set(fair.model.predict(ROWS))).toEqual(new Set(['hired', 'rejected']));
    expect(free.error).toBeLessThan(0.05);
    expect(free.certificate.value).toBeGreaterThan(0.05);
    expect(fair.error).toBeLessThan(0.17);
    expect(fair.lowerBound).toBeGreaterThan(0.1);
    expect(fair.conditions).toHaveLength(6);
    expect(free.warnings).toEqual([expect.stringContaining('protected "sex"')]);
  });

  test('by default it reads no protected column, and keeps to four fifths', async () => {
    const rows = ROWS.map((row) => ({ ...row, years: row.score + (row.sex === 'm' ? 30 : 0), score: undefined }));
    const [fair, free] = await Promise.all([undefined, 0].map((minRatio) => fit(rows, { ...BLIND, minRatio })));
    const rates = ['f', 'm'].map(
      (sex) =>
        fair.model.predict(rows.filter((row) => row.sex === sex)).filter((label) => label === 'hired').length / 200,
    );
    expect(fair.conditions.map(({ column }) => column)).not.toContain('sex');
    expect(rates[0] / rates[1]).toBeGreaterThanOrEqual(0.8);
    expect(fair).toMatchObject({ constant: false, ratio: { minRatio: 0.8, standing: 'within' } });
    expect(free.ratio.value).toBeLessThan(0.6);
    expect(fair.groupRates.map(({ after }) => after.rate.value)).toEqual(rates);
    const hired = (sex) => rows.filter((row) => row.sex === sex && row.hired === 'hired').length;
    expect(fair.groupRates.map(({ before }) => before.rate.hits)).toEqual([hired('f'), hired('m')]);
    expect(fair.baselineAccuracy).toBeCloseTo(1 - (hired('f') + hired('m')) / 400, 12);
    expect(fair.warnings).toContainEqual(expect.stringContaining('"id" looks like an identifier'));
  });

  test('a condition that gives a group away gets a warning', async () => {
    const rows = ROWS.map((row) => ({ ...row, title: row.sex === 'f' ? 'Ms' : 'Mr' }));
    const { warnings } = await fit(rows, { ...BLIND, minRatio: 0, ignore: ['id'] });
    expect(warnings).toEqual([expect.stringMatching(/reads "title", which stands in for a protected group: 100.0%/)]);
  });

  test('rows held out are over, within or undecided by their interval', async () => {
    const people = (counts) =>
      Object.entries(counts).flatMap(([g, [yes, all]]) =>
        Array.from({ length: all }, (_, i) => ({ g, x: i < yes, y: i < yes })),
      );
    const rows = people({ a: [50, 100], b: [45, 100], c: [50, 100] });
    const tests = [
      { a: [500, 1000], b: [480, 1000], c: [500, 1000] },
      { a: [50, 100], b: [38, 100], c: [50, 100] },
      { a: [500, 1000], b: [300, 1000], c: [500, 1000] },
      { a: [500, 1000], c: [500, 1000] },
      { a: [15, 20], b: [0, 20], c: [500, 1000] },
    ];
    const fits = await Promise.all(tests.map((test) => fit(rows, { target: 'y', protected: 'g', test: people(test) })));
    expect(fits.map(({ test }) => test.standing)).toEqual(['within', 'undecided', 'over', 'undecided', 'over']);
  });

  test('an intersection that was sizeable in training counts on the test rows, however rare it is there', async () => {
    const people = (cells) =>
      cells.flatMap(([g, s, yes, all]) => Array.from({ length: all }, (_, i) => ({ g, s, x: i < yes, y: i < yes })));
    const others = [
      ['a', 'f', 1500, 3000],
      ['a', 'm', 1500, 3000],
      ['b', 'm', 1500, 3000],
    ];
    const options = { target: 'y', protected: ['g', 's'] };
    const rows = people([...others, ['b', 'f', 120, 240]]);
    const [rare, absent] = await Promise.all(
      [170, 0].map((all) => fit(rows, { ...options, test: people([...others, ['b', 'f', 0, all]]) })),
    );
    expect(rare.test).toMatchObject({ standing: 'over', ratio: { worst: { text: 'g = b and s = f' } } });
    expect(absent.test.standing).toBe('undecided');
  });

  test('without `gamma`, the frontier is of ratios', async () => {
    const { frontier } = await fit(ROWS, { ...OPTIONS, gamma: undefined, frontier: [0.5, 0.95] });
    expect(frontier.map(({ minRatio }) => minRatio)).toEqual([0.95, 0.8, 0.5]);
    for (const { ratio, minRatio } of frontier) expect(ratio).toBeGreaterThanOrEqual(minRatio);
    expect(frontier[0].error).toBeGreaterThan(frontier[2].error);
  });

  test('the seed fixes the model, whatever the order of the rows', async () => {
    const [first, second] = await Promise.all([ROWS, ROWS.toReversed()].map((rows) => fit(rows, OPTIONS)));
    expect(second.model.toJSON()).toEqual(first.model.toJSON());
  });

  test('says so when only a constant is fair', async () => {
    const result = await fit(
      { sex: ['f', 'm'], y: [0, 1] },
      { target: 'y', protected: 'sex', features: ['sex'], gamma: 0, measure: 'msd' },
    );
    expect(result).toMatchObject({ constant: true, error: 0.5, certificate: { fair: null, value: null } });
    expect(String(result.model)).toBe('y: always 0');
    expect(result.warnings).toEqual([expect.stringMatching(/^The model is a constant/)]);
  });

  test('audits the rows held out, with the bins of the others', async () => {
    const options = { ...OPTIONS, protected: ['sex', 'luck'], maxBins: 2 };
    const split = await fit(ROWS, { ...options, holdOut: 0.25 });
    expect([split.rows, split.test.audit.rows]).toEqual([300, 100]);
    expect(split.test.audit.protected[1].cuts).toEqual(split.certificate.protected[1].cuts);
    const { test: heldOut, error, certificate } = await fit(ROWS, { ...options, test: ROWS });
    expect([heldOut.error, heldOut.audit.value]).toEqual([error, certificate.value]);
  });

  test('test rows need only the columns that the model uses', async () => {
    const options = { ...OPTIONS, gamma: 1, features: ['score', 'sex', 'id'], maxFeatures: 3 };
    const without = (name) => ROWS.map(({ id, luck, [name]: _, ...row }) => row);
    const { test: heldOut, error } = await fit(ROWS, { ...options, test: without('job') });
    expect(heldOut.error).toBe(error);
    await expect(fit(ROWS, { ...options, test: without('score') })).rejects.toThrow(
      'In `test`: There is no column "score"',
    );
  });

  test('doubts about the test rows are told', async () => {
    const test = ['rejected', 'hired.', 'hired', null].map((hired, i) => ({ ...ROWS[i], hired }));
    expect((await fit(ROWS, { ...OPTIONS, test })).warnings.slice(0, 2)).toEqual([
      'In `test`, "hired" has "hired.", which no training row has. Only "hired" counts as a yes.',
      'Left out 1 row of `test` with no value for "hired".',
    ]);
    const { test: heldOut, warnings } = await fit(ROWS, { ...OPTIONS, test: test.slice(0, 1) });
    expect(heldOut.error).toBeNull();
    expect(warnings).toContainEqual(expect.stringContaining('lack one of the two classes'));
    const respelt = await fit(ROWS, { ...OPTIONS, features: ['sex'], gamma: 1, test: [{ ...ROWS[0], sex: 'female' }] });
    expect(respelt.warnings).toContain('In `test`, "sex" has "female", which no training row has.');
  });

  test('at a γ of 0, the rounding of fractional weights rules no model out', async () => {
    const data = { g: ['a', 'a', 'a', 'b', 'b'], x: [1, 1, 0, 1, 0], y: [1, 1, 0, 1, 0] };
    const result = await fit(data, { target: 'y', protected: 'g', gamma: 0, weights: [0.1, 0.2, 0.7, 0.9, 2.1] });
    expect(result).toMatchObject({ error: 0, status: 'optimal', certificate: { fair: true, value: 0 } });
  });

  test('an abort rejects, also one from a timer', async () => {
    await expect(fit(ROWS, { ...OPTIONS, signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
    const long = { ...OPTIONS, maxFeatures: 30, frontier: Array.from({ length: 999 }, (_, i) => i / 1e5) };
    await expect(fit(ROWS, { ...long, signal: AbortSignal.timeout(1) })).rejects.toThrow(/timeout/);
  });

  test('with no time, neither the search nor the solver starts', async () => {
    const result = await fit(ROWS, { ...OPTIONS, solver: 'mio', timeLimitMs: 0 });
    expect(result).toMatchObject({ constant: true, error: 0.5, stoppedBy: 'timeLimit', effort: { solves: 0 } });
    expect(result).toMatchObject({ status: 'feasible', lowerBound: 0 });
    expect(result.warnings).toEqual([expect.stringMatching(/constant.*The time limit came before/)]);
  });

  test('progress rises, and can stop the work', async () => {
    const fractions = [];
    await fit(ROWS, { ...OPTIONS, frontier: [0.02], onProgress: ({ fraction }) => fractions.push(fraction) });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBeGreaterThan(0.4);
    const stopped = await fit(ROWS, { ...OPTIONS, frontier: true, onProgress: () => 'stop' });
    expect(stopped).toMatchObject({ stoppedBy: 'onProgress', status: 'feasible', certificate: { upperBound: 0 } });
    expect(stopped.warnings).toContain('The frontier lacks 5 points, as the work was stopped early.');
  });

  test.each([
    [{ gamma: undefined, measure: 'fpsf' }, '`measure` needs `gamma`'],
    [{ margin: true }, 'more than all of `gamma`'],
    [{ margin: true, measure: 'msd' }, 'no `margin` for'],
    [{ features: undefined, ignore: ['id', 'score', 'luck', 'job'] }, 'read only if `features` names it'],
    [{ positive: undefined }, '"hired" has "hired", "rejected"'],
    [{ positive: ['hired', 'rejected'] }, 'No training row counts as a no'],
    [{ protected: ['sex', 'hired'] }, '"hired" is the `target`, so it cannot be in `protected`.'],
    [{ features: [] }, 'no column to learn "hired" from'],
    [{ holdOut: 0.0001 }, 'leaves one side empty'],
    [{ holdOut: 0.2, test: [] }, 'not both'],
    [{ test: [{ hired: 'hired' }] }, 'In `test`: There is no column'],
  ])('%j is refused', async (options, message) => {
    await expect(fit(ROWS, { ...OPTIONS, ...options })).rejects.toThrow(message);
  });
});

test('whole numbers are cut at whole numbers', async () => {
  const data = { g: ['a', 'a'], priors: [0, 1], y: [0, 1] };
  const { model } = await fitRuleSet(data, { target: 'y', protected: 'g', gamma: 0 });
  expect(String(model)).toContain('priors ≥ 1');
});

test('several positive values make a model of true and false', async () => {
  const { model } = await fitRuleSet(ROWS, { ...BLIND, target: 'job', positive: ['a', 'b'] });
  expect(model).toMatchObject({ target: 'job in {a, b}', classes: [false, true] });
});

test('a penalty shortens the scorecard', async () => {
  const [full, short] = await Promise.all(
    [0, 0.03].map((conditionPenalty) => fitLinear(ROWS, { ...OPTIONS, conditionPenalty })),
  );
  expect(short.model.items.length).toBeLessThan(full.model.items.length);
  expect(short.objective).toBe(short.error + 0.03 * short.model.items.length);
});

test('work that cannot end is refused at once', async () => {
  await expect(fitRuleSet(ROWS, { ...OPTIONS, maxFeatures: 60, maxRuleLength: 5 })).rejects.toThrow(
    'Lower `maxRuleLength`',
  );
  await expect(fitRuleSet(ROWS, { ...OPTIONS, maxFeatures: 30, prove: true })).rejects.toThrow('`prove` can combine');
});

test('a stop is heeded in every phase, however many subgroups there are', async () => {
  const random = createRandom(1);
  const names = Array.from({ length: 15 }, (_, j) => `a${j}`);
  const columns = [...names, 'x', 'y'].map((name) => [name, Array.from({ length: 3000 }, () => random.integer(4))]);
  const options = { target: 'y', positive: [0, 1], protected: names, negations: true };
  // Each audit of a model would take minutes, so one that ignored the stop would time the test out.
  for (const limit of [{ gamma: 0.02 }, { gamma: 0.02, minRatio: 0.5, holdOut: 0.2 }]) {
    const result = await fitRuleSet(Object.fromEntries(columns), { ...options, ...limit, timeLimitMs: 300 });
    expect(result.stoppedBy).toBe('timeLimit');
    expect(result.certificate.upperBound).toBeLessThanOrEqual(0.02);
  }
});
