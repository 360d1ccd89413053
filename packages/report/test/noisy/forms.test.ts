import { fairnessGap, fitRobust, noise } from '@theoremkit/jrf-fairness';
import { expect, test } from 'vitest';
import {
  noisyGapResultToHtml,
  noisyGapResultToText,
  robustFitResultToHtml,
  robustFitResultToText,
} from '../../src/index.js';

test('the text has both rates of each group, and the gap beside accuracy and positive rate', () => {
  const data = { sex: ['f', 'f', 'm', 'm'], hired: [1, 0, 1, 0], n: [1400, 3600, 2600, 2400] };
  const options = {
    protected: 'sex',
    outcome: 'hired',
    truth: 'hired',
    weights: 'n',
    weightsAreCounts: true,
    groupNoise: noise.symmetric(0.2),
  };
  const text = noisyGapResultToText(fairnessGap(data, options));
  expect(text).toMatch(/^f +2 +50.0% +28.0% +20.0% +1\d.\d% to 2\d.\d%$/m);
  expect(text).toMatch(
    /gap 0.400 \(95% interval 0.3\d+ to 0.4\d+\), m above f. As recorded, 0.240.\nPositive rate 40.0%; accuracy 100.0%/,
  );
});

test('a column’s finding leads when its intersections have none', () => {
  const rows = Array.from({ length: 640 }, (_, i) => ({
    race: i % 8,
    sex: 'fm'[(i >> 3) & 1],
    hired: i >> 4 < ((i >> 3) & 1 ? 25 : 15),
  }));
  const result = fairnessGap(rows, { protected: ['race', 'sex'], outcome: 'hired', groupNoise: noise.symmetric(0) });
  expect(noisyGapResultToText(result)).toMatch(
    /^Treated worse: sex = f\. About 37.5% .*\nBy race and sex together, too close to call.*\nBy race alone, too close/,
  );
});

test('a model that avoids few of the constant’s errors is called of little use', () => {
  const rows = Array.from({ length: 1000 }, (_, i) => ({ g: 'ab'[i % 2], x: i < 14, y: i >= 400 }));
  const fit = fitRobust(rows, { target: 'y', protected: 'g', groupNoise: noise.symmetric(0), maxGap: 0.5 });
  expect(robustFitResultToText(fit)).toMatch(/^Little use.*accuracy 61.4%, against 60.0%/s);
});

test('an undefined rate is shown as such, with its reason', () => {
  const data = { g: ['a', 'a', 'b', 'b'], y: [1, 0, 0, 0] };
  const result = fairnessGap(data, {
    protected: 'g',
    outcome: 'y',
    truth: 'y',
    measure: 'equalizedOdds',
    groupNoise: noise.symmetric(0),
  });
  for (const form of [noisyGapResultToText(result), noisyGapResultToHtml(result)]) {
    expect(form).toContain('no true-positive rate');
    expect(form).toContain('False-positive rate');
    expect(form).not.toMatch(/NaN|null/);
  }
});

test('names and labels stay text in every form', () => {
  const hostile = '<script>\u001b[2J';
  const rows = Array.from({ length: 80 }, (_, i) => ({
    [`g${hostile}`]: `${i % 2}${hostile}`,
    [`x${hostile}`]: `${i % 5}${hostile}`,
    [`y${hostile}`]: `${+(i % 5 < 2)}${hostile}`,
  }));
  const shared = {
    protected: `g${hostile}`,
    positive: `1${hostile}`,
    groupNoise: noise.symmetric(0.1),
    labelNoise: noise.symmetric(0.1),
  };
  const gap = fairnessGap(rows, { ...shared, outcome: `y${hostile}` });
  const fit = { ...fitRobust(rows, { ...shared, target: `y${hostile}`, maxGap: 0.1 }), test: gap };
  for (const html of [
    noisyGapResultToHtml(gap, { source: hostile }),
    robustFitResultToHtml(fit, { source: hostile }),
  ]) {
    expect(html).toContain('&lt;script&gt;');
    expect(html).not.toContain('<script');
  }
  expect(noisyGapResultToText(gap) + robustFitResultToText(fit)).not.toContain('\u001b');
});

const counted = (n, more) =>
  fairnessGap(
    { sex: ['women', 'women', 'men', 'men'], hired: [1, 0, 1, 0], p_women: [0.9, 0.9, 0.2, 0.2], n },
    { outcome: 'hired', weights: 'n', weightsAreCounts: true, ...(more?.groupProbabilities ? {} : CLEAN), ...more },
  );
const CLEAN = { protected: 'sex', groupNoise: noise.symmetric(0) };

test.each([
  [
    [200, 800, 500, 500],
    {},
    /^Treated worse: women. About 20.0% get a yes, against 50.0% for men: a gap of 30.0 .*\n.*give --adverse/,
  ],
  [[200, 800, 500, 500], { adverse: true }, /^Treated worse: men. .*\nA yes \(hired = 1\) is taken to be the bad/],
  [
    [200, 800, 500, 500],
    { groupProbabilities: 'p_women' },
    /^Treated worse: women. .* 21.2 to 42.9 percentage points lower/,
  ],
  [[4, 6, 5, 5], {}, /^Too close to call: .* could hide a gap of up to \d\d.\d percentage points/],
])('the first line is the answer: %j, %j', (n, more, answer) => {
  expect(noisyGapResultToText(counted(n, more))).toMatch(answer);
});

test('a page has the answer, then the plot, then the warnings and the proof', () => {
  const html = noisyGapResultToHtml({ ...counted([200, 800, 500, 500]), warnings: ['A doubt.'] });
  expect(html).toMatch(/<\/h1>\s*<p class="answer">Treated worse: women.*<svg.*A doubt.*Corrected gap.*assumes this/s);
});

test('a model is within its limit only by test rows', () => {
  const rows = Array.from({ length: 2000 }, (_, i) => ({ sex: 'fm'[i % 2], x: i % 5, y: i % 5 < 2 }));
  const fit = fitRobust(rows, { ...CLEAN, target: 'y', maxGap: 0.1 });
  for (const form of [robustFitResultToText(fit), robustFitResultToHtml(fit)]) {
    expect(form).toContain('Not confirmed');
    expect(form).not.toMatch(/\bfair\b|within/i);
  }
  const weak = { ...fit, training: { ...fit.training, accuracy: 0.6 } };
  expect(robustFitResultToText(weak)).toMatch(/^Little use/);
  const firstLine = (n) => robustFitResultToText({ ...fit, test: counted(n, { maxGap: 0.1 }) }).split(':')[0];
  const tests = [
    [500, 500, 500, 500],
    [5, 5, 5, 5],
    [200, 800, 500, 500],
  ];
  expect(tests.map(firstLine)).toEqual(['Within the limit', 'Not confirmed', 'Over the limit']);
});
