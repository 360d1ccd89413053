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
