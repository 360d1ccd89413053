import { readdirSync, readFileSync } from 'node:fs';
import { toMatrix } from '@theoremkit/core';
import {
  bandPass,
  bandPower,
  evaluateDecoder,
  fitDecoder,
  parseBrainVision,
  parseEdf,
  parseNpy,
} from '@theoremkit/eeg-decoding';
import { beforeAll, expect, test } from 'vitest';
import { inverseRoot, matrixFunction, unpack } from '../packages/eeg-decoding/src/geometry/symmetric.js';
import { tangentMap } from '../packages/eeg-decoding/src/geometry/tangent.js';
import { Cutter } from '../packages/eeg-decoding/src/study/windows.js';
import { describeWithData } from './requirements.js';
import { theoremkit } from './run.js';

const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));
const total = (values) => values.reduce((a, b) => a + b, 0);
const correctOf = ({ subjects }) => total(subjects.map(({ correct }) => correct));
/** Rounding may move a window that lies on the boundary. */
const expectCount = (found, expected) =>
  expect(Math.abs(found - expected), `${found}, not ${expected}`).toBeLessThanOrEqual(3);

describeWithData('real EEG, against values computed with MNE, edfio, SciPy, pyRiemann and scikit-learn', (data) => {
  const bytes = (name) => readFileSync(data(`eeg/${name}`));
  const json = (folder, ...flags) => JSON.parse(theoremkit(['eeg', data(`eeg/${folder}`), '--json', ...flags]));
  const vision = (stem, options) => {
    const [header, eeg, markers] = ['vhdr', 'eeg', 'vmrk'].map((extension) => bytes(`formats/${stem}.${extension}`));
    return parseBrainVision({ header, data: eeg, markers }, options);
  };
  const edf = (name, options) => parseEdf(bytes(`formats/${name}`), options);
  let people = [];
  beforeAll(() => {
    people = readdirSync(data('eeg/arithmetic'))
      .filter((name) => name.endsWith('.edf'))
      .map((name) => ({
        ...parseEdf(bytes(`arithmetic/${name}`)),
        subject: Number(name.slice(4, 6)),
        task: /task-([a-z]+)/.exec(name)[1],
      }));
  });

  test.each([
    ['EDF+', () => edf('Subject00_2.edf'), [21, 31000, 500], [4.476049, 1.208021, -2.546008, -0.191805]],
    [
      'BDF',
      () => edf('test_bdf_stim_channel.bdf'),
      [4, 5000, 500],
      [9081.948609, 9104.743739, 8906.470803, 9019.514428],
    ],
    ['multiplexed BrainVision', () => vision('test'), [32, 7900, 1000], [-23.5, -23.5, -24, 0.116392]],
    [
      'vectorised BrainVision',
      () => vision('test_old_layout_latin1_software_filter'),
      [29, 251, 250],
      [5.22, 5.1, 5.23, -1.990359],
    ],
  ])('reads %s', (_, read, sizes, values) => {
    const { channels, leftOut, signals, sampleRate } = read();
    expect([channels.length + leftOut.length, signals[0].length, sampleRate]).toEqual(sizes);
    expect([...signals[0].slice(0, 3), total(signals[0]) / sizes[1]]).toEqual(near(values));
  });

  test('reads the rest of what those files hold', () => {
    expect(edf('Subject00_2.edf').leftOut).toEqual(['ECG ECG']);
    expect(JSON.stringify({ ...edf('Subject00_2.edf'), signals: [] })).not.toMatch(/Subject0|1990/);
    expect(vision('test').events[0]).toEqual({ label: 'S253', start: 0.486, duration: 0 });
    expect(() => edf('test_uneven_samp.edf')).toThrow(/100 Hz and .* 12.8 Hz/);
    const [fast] = edf('test_uneven_samp.edf', { channels: ['3Hz +5/-5 V'] }).signals;
    expect([fast.length, ...[...fast.slice(0, 3), total(fast) / fast.length].map((value) => value / 1e6)]).toEqual(
      near([11000, 0, 0.9375, 1.84082, 0.002393]),
    );
    const { signals } = parseNpy(bytes('formats/sub-000_ses-1_task-rest_eeg_preproc.npy'), { sampleRate: 100 });
    expect([signals.length, signals[0].length, ...signals[0].slice(0, 3)]).toEqual(near([19, 1000, 1.75, 9.7, 3.3]));
    const events = [1, 2].map(
      (session) => parseEdf(bytes(`flicker/sub-03_ses-${session}_task-flicker_eeg.edf`)).events,
    );
    const summary = (own) => [
      own.length,
      own.filter(({ label }) => label === '20Hz').length,
      Math.round(256 * own[0].start),
    ];
    expect(events.map(summary)).toEqual([
      [33, 12, 722],
      [32, 14, 879],
    ]);
  });

  test("filters, band powers and covariances of the first person's recordings", () => {
    const { signals, channels } = people[1];
    const filtered = bandPass(signals[0], { sampleRate: 100 });
    expect([filtered[0], filtered[2000]]).toEqual(near([0.32444192, 2.83240311]));
    expect(bandPower(signals[channels.indexOf('EEG O1')].slice(0, 400), { sampleRate: 100 })).toEqual(
      near([34.498036, 8.162966, 157.339329, 31.461772], 4),
    );
    const { settings, spatial } = fitDecoder(people.slice(0, 2), { target: 'task' }).model.toJSON();
    const trace = ({ values }) => total(values.filter((_, at) => at % 20 === 0));
    expect(trace(matrixFunction(toMatrix(spatial[0]), (value) => value ** -2))).toBeCloseTo(1357.3287, 2);
    const [counting, rest] = [0, 1].map(
      (i) => new Cutter(settings).cut(people[i], people[i].signals, [{ from: 0, to: 4000 }])[0][0].values,
    );
    expect([trace(unpack(rest)), rest[0], rest[1]]).toEqual(near([2972.582555, 66.702487, 70.762579], 3));
    tangentMap(inverseRoot(unpack(rest)))(counting, counting);
    expect(Math.hypot(...counting)).toBeCloseTo(4.780047, 4);
  });

  test('the command with no options answers whether the states differ in new people', () => {
    expect(theoremkit(['eeg', data('eeg/arithmetic')])).toMatch(
      /^Above chance: .* no better than chance for 1\d of 36 people, and gets 2 of those backwards.\nBalanced accuracy 67\.\d% \(95% interval 58\.\d% to 7[67]\.\d%\), where chance is 50.0%/,
    );
  });

  test.each([
    ['band-power', {}, 877, 0.7472, 0.084],
    ['csp', {}, 928, 0.8039, 0.07],
    ['filter-bank', {}, 928, 0.8169, 0.075],
    ['tangent', {}, 924, 0.7544, 0.094],
    ['band-power', { recenter: true }, 1024, 0.7972, 0.082],
    ['csp', { recenter: true }, 1051, 0.7898],
    ['band-power', { split: 'block' }, 1110, 0.9858],
    ['csp', { split: 'block' }, 1147, 0.9985],
    ['filter-bank', { split: 'block' }, 1151, 1],
    ['tangent', { split: 'block' }, 1149, 0.9999],
  ])('%s with %j', (method, options, correct, auc, margin) => {
    const result = evaluateDecoder(people, { target: 'task', method, ...options });
    expectCount(correctOf(result), correct);
    expect(result).toMatchObject({
      auc: expect.closeTo(auc, 3),
      rows: options.split ? 1152 : 1368,
      verdict: options.split ? 'confounded' : 'above',
    });
    if (margin) expect(result.interval[1] - result.score).toBeCloseTo(margin, 2);
  });

  test('re-centred, the tangent space gets three people backwards', () => {
    const { subjects, auc } = json('arithmetic', '--target', 'task', '--recenter');
    const expected =
      '38 38 35 38 38 29 38 36 37 37 29 33 15 19 27 21 38 37 33 32 36 2 36 36 37 34 28 28 38 31 7 21 1 36 37 38'.split(
        ' ',
      );
    expectCount(total(subjects.map(({ correct }, i) => Math.abs(correct - expected[i]))), 0);
    expect(subjects.filter(({ backwards }) => backwards).map(({ subject }) => subject)).toEqual(['21', '30', '32']);
    expect(auc).toBeCloseTo(0.8288, 3);
  });

  test('labels of whole people are not decodable, though windows identify their owner', () => {
    expect(json('arithmetic', '--target', 'group', '--where', 'task = "arithmetic"')).toMatchObject({
      score: expect.closeTo(0.416, 2),
      verdict: 'unclear',
    });
    const meaningless = people
      .filter(({ task }) => task === 'arithmetic')
      .map((one) => ({ ...one, side: Math.floor(one.subject / 6) % 2 }));
    expect(evaluateDecoder(meaningless, { target: 'side' })).toMatchObject({
      score: expect.closeTo(0.389, 2),
      verdict: 'unclear',
    });
  });

  test('shuffling the states of people leaves no score near the real one', () => {
    expect(
      evaluateDecoder(people, { target: 'task', method: 'band-power', recenter: true, permutations: 39 }).pValue,
    ).toBe(0.025);
  });

  test.each([
    ['1,2', [], 26, 0.9921],
    ['2,1', [], 26, 0.8492],
    ['1,2', ['--recenter'], 31, 0.996],
    ['2,1', ['--recenter'], 26, 0.8214],
  ])('flicker, sessions %s %j', (sessions, flags, correct, auc) => {
    const result = json('flicker', '--sessions', sessions, '--bands', '18-22,28-32', ...flags);
    expect(correctOf(result)).toBe(correct);
    expect(result).toMatchObject({ auc: expect.closeTo(auc, 3), verdict: 'above', interval: null, rows: 65 });
  });

  test('the two halves of one rest recording, in alternate pieces of 10 s', () => {
    const piece = (one, i) => ({
      ...one,
      signals: one.signals.map((signal) => signal.subarray(1000 * i, 1000 * (i + 1))),
      half: i >> 1,
      session: i % 2,
    });
    const pieces = people
      .filter(({ task }) => task === 'rest')
      .flatMap((one) => [0, 1, 2, 3].map((i) => piece(one, i)));
    expectCount(
      total(
        [
          [0, 1],
          [1, 0],
        ].map((sessions) => correctOf(evaluateDecoder(pieces, { target: 'half', sessions }))),
      ),
      350,
    );
  });
});
