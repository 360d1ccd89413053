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
const OPTIONS = { target: 'hired', positive: 'hired', protected: 'sex', gamma: 0.01, maxFeatures: 6 };

describe.each([fitRuleSet, fitLinear])('%o', (fit) => {
  test('learns from a raw table, in its own labels, and pays for fairness', async () => {
    const [fair, free] = await Promise.all([0.01, 1].map((gamma) => fit(ROWS, { ...OPTIONS, gamma })));
    expect(new Set(fair.model.predict(ROWS))).toEqual(new Set(['hired', 'rejected']));
    expect(free.error).toBeLessThan(0.05);
    expect(free.certificate.value).toBeGreaterThan(0.05);
    expect(fair.error).toBeLessThan(0.17);
    expect(fair.lowerBound).toBeGreaterThan(0.1);
    expect(fair.conditions).toHaveLength(6);
    expect(free.warnings).toEqual([
      expect.stringContaining('"id" looks like an identifier'),
      expect.stringContaining('protected "sex"'),
    ]);
  });

  test('the seed fixes the model, whatever the order of the rows', async () => {
    const [first, second] = await Promise.all([ROWS, ROWS.toReversed()].map((rows) => fit(rows, OPTIONS)));
    expect(second.model.toJSON()).toEqual(first.model.toJSON());
  });

  test('says so when only a constant is fair', async () => {
    const result = await fit(
      { sex: ['f', 'm'], y: [0, 1] },
      { target: 'y', protected: 'sex', gamma: 0, measure: 'msd' },
    );
    expect(result).toMatchObject({ constant: true, error: 0.5, certificate: { fair: true, value: null } });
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
  });

  test('progress rises, and can stop the work', async () => {
    const fractions = [];
    await fit(ROWS, { ...OPTIONS, frontier: [0.02], onProgress: ({ fraction }) => fractions.push(fraction) });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBeGreaterThan(0.4);
    const stopped = await fit(ROWS, { ...OPTIONS, frontier: true, onProgress: () => 'stop' });
    expect(stopped).toMatchObject({ stoppedBy: 'onProgress', status: 'feasible', certificate: { fair: true } });
    expect(stopped.warnings).toContain('The frontier lacks 5 points, as the work was stopped early.');
  });

  test.each([
    [{ gamma: undefined }, '`gamma` must be'],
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
  const { model } = await fitRuleSet(ROWS, { ...OPTIONS, target: 'job', positive: ['a', 'b'] });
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
