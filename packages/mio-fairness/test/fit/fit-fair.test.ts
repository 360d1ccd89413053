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
    expect([split.rows, split.heldOut.audit.rows]).toEqual([300, 100]);
    expect(split.heldOut.audit.protected[1].cuts).toEqual(split.certificate.protected[1].cuts);
    const { heldOut, error, certificate } = await fit(ROWS, { ...options, test: ROWS });
    expect([heldOut.error, heldOut.audit.value]).toEqual([error, certificate.value]);
  });

  test('an abort rejects, also one from a timer', async () => {
    await expect(fit(ROWS, { ...OPTIONS, signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
    const long = { ...OPTIONS, maxFeatures: 30, frontier: Array.from({ length: 999 }, (_, i) => i / 1e5) };
    await expect(fit(ROWS, { ...long, signal: AbortSignal.timeout(1) })).rejects.toThrow(/timeout/);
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
    [{ features: [] }, 'no column to learn "hired" from'],
    [{ holdOut: 0.0001 }, 'leaves one side empty'],
    [{ holdOut: 0.2, test: [] }, 'not both'],
    [{ test: [{ hired: 'hired' }] }, 'In `test`: There is no column'],
  ])('%j is refused', async (options, message) => {
    await expect(fit(ROWS, { ...OPTIONS, ...options })).rejects.toThrow(message);
  });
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
