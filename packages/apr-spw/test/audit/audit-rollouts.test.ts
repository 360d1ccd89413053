import { auditRollouts } from '@theoremkit/apr-spw';
import { createRandom } from '@theoremkit/core';
import { expect, test } from 'vitest';
import { refusal } from '../support.js';

function logOf(groups, size, rewardOf, seed = 0) {
  const random = createRandom(seed);
  return Array.from({ length: groups * size }, (_, i) => {
    const length = 1 + 99 * random.float();
    return { group: `prompt ${i % groups}`, length, reward: rewardOf(length, random) };
  });
}

test('an inversion shows at small k, and keeping all changes nothing', () => {
  const { cutoffs, warnings } = auditRollouts(logOf(300, 8, (length) => length < 3 || length > 80));
  expect(cutoffs.map(({ k }) => k)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(cutoffs[0]).toMatchObject({ egi: null, egiReason: expect.stringMatching(/One rollout/) });
  expect(cutoffs[2].verdict).toBe('inverted');
  expect(cutoffs[7]).toMatchObject({ timeSaved: 0, tokensSaved: 0, rewardGap: 0 });
  expect(warnings).toEqual([]);
});

// Of 200 intervals at 90%, fewer than 166 or more than 192 cover with a chance of about 1 in 500.
test('the intervals cover as often as they say', () => {
  // With R = log length and a uniform logarithm, the first 2 of 4 have EGI 0.4 and a gap of −0.2.
  const covered = { egiInterval: 0, rewardGapInterval: 0 };
  for (let seed = 0; seed < 200; seed++) {
    const reward = Float64Array.from({ length: 400 }, createRandom(seed).float);
    const columns = { group: reward.map((_, i) => i >> 2), length: reward.map(Math.exp), reward };
    const [found] = auditRollouts(columns, { k: 2, confidence: 0.9 }).cutoffs;
    for (const [name, truth] of [
      ['egiInterval', 0.4],
      ['rewardGapInterval', -0.2],
    ]) {
      covered[name] += found[name][0] <= truth && truth <= found[name][1];
    }
  }
  for (const count of Object.values(covered)) expect(count).toSatisfy((count) => count >= 166 && count <= 192);
});

test('rows that cannot be used are counted, and groups of another size keep the same share', () => {
  const audit = auditRollouts({
    group: ['a', 'a', 'b', 'b', 'b', 'b', 'b', 'c', null],
    length: [1, 3, 1, 2, 3, 4, 9, 1, 1],
    reward: [0, 1, 0, 0, 1, 1, null, 1, 1],
  });
  expect(audit).toMatchObject({ rows: 6, excludedRows: 3, groups: 2, n: 4, meanReward: 0.5 });
  expect(audit.cutoffs[1]).toMatchObject({
    k: 2,
    rewardGap: -0.5,
    timeSaved: 1 - 3 / 7,
    rewardGapInterval: null,
    egi: null,
  });
  expect(audit.warnings.join()).toMatch(/2 rows without.*1 group of a single.*another size.*take 20 groups/);
});

test('equal rewards and empty answers give no NaN', () => {
  const audit = auditRollouts(logOf(30, 3, () => 0.1).map((row) => ({ ...row, length: 0 })));
  expect(JSON.parse(JSON.stringify(audit))).toEqual(audit);
  expect(audit.cutoffs[1]).toMatchObject({ timeSaved: 0, rewardGap: 0, verdict: 'undetermined' });
});

test('a huge group gets 64 cutoffs', () => {
  const { cutoffs } = auditRollouts(logOf(1, 6400, () => 1));
  expect(cutoffs.map(({ k }) => k)).toEqual(Array.from({ length: 64 }, (_, i) => 100 * (i + 1)));
});

test.each([
  [{ group: [1, 1], length: [1, -2], reward: [0, 1] }, {}, 'INVALID_DATA', /"length".*row 2 has -2/],
  [{ group: [1, 1], length: [1, 2], reward: [0, Infinity] }, {}, 'INVALID_DATA', /"reward".*row 2/],
  [{ group: [1, 1], length: [1, 2], reward: [0, 'good'] }, {}, 'INVALID_DATA', /row 2 has "good"/],
  [{ group: [1, 2], length: [1, 2], reward: [0, 1] }, {}, 'INVALID_DATA', /No group has two/],
  [{ group: [1, 1], tokens: [1, 2], reward: [0, 1] }, {}, 'UNKNOWN_COLUMN', /for `length`/],
  [{ group: [1, 1], length: [1, 2], reward: [0, 1] }, { k: [1, 3] }, 'INVALID_OPTION', /at most 2/],
  [[], {}, 'INVALID_DATA', /no rows/],
])('%j with %j is refused', (data, options, code, message) => {
  expect(() => auditRollouts(data, options)).toThrow(refusal(code, message));
});

test('a length of 0 never counts as longer than a fraction', () => {
  const { lengthGradient } = auditRollouts({ group: [1, 1, 1], length: [0, 0.1, 0.4], reward: [0, 1, 1] });
  expect(lengthGradient).toBeCloseTo(Math.log(4) / 6, 12);
});
