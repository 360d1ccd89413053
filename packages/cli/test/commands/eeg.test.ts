import { readFileSync, symlinkSync } from 'node:fs';
import { cohort, PATIENT, toBids, toBrainVision, toEdf, toNpy, trials } from 'test/support/eeg.js';
import { expect, test } from 'vitest';
import { inFolder } from '../run.js';

const PEOPLE = cohort();
const BIDS = toBids(PEOPLE, 'study');
const FIRST = 'study/sub-01/eeg/sub-01_task-rest_eeg.edf';
const without = (files, name) => Object.fromEntries(Object.entries(files).filter(([path]) => path !== name));

async function json(files, ...flags) {
  const { code, stdout, stderr } = await inFolder(files).run(
    'eeg',
    ...(flags[0]?.startsWith('@') ? [] : ['@study']),
    ...flags,
    '--json',
  );
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

test('the first line answers, and nothing names the patient', async () => {
  const { run, path } = inFolder({ ...BIDS, [`study/${PATIENT}.edf`]: BIDS[FIRST] });
  const { stdout, stderr } = await run('eeg', '@study', '--html', '@page.html', '--save', '@decoder.json');
  expect(stdout).toMatch(
    /^Above chance: the EEG tells focus and rest apart in people that the decoder has not seen.\nBalanced accuracy/,
  );
  expect(stderr).toMatch('Left out 1 file without sub- in the name.');
  const [page, saved] = ['page.html', 'decoder.json'].map((name) => readFileSync(path(name), 'utf8'));
  expect(page).toMatch(/Each person.*Spectra by state/s);
  expect(stdout + stderr + page + saved).not.toContain(PATIENT);
});

test('a folder as people keep it gives the result of a clean one', async () => {
  const vision = toBrainVision(PEOPLE[1]);
  const reversed = {
    ...PEOPLE[2],
    channels: PEOPLE[2].channels.map((name) => name.toUpperCase()).reverse(),
    signals: PEOPLE[2].signals.toReversed(),
  };
  const table = [
    'time;Oz;Cz;Fz',
    ...Array.from(PEOPLE[3].signals[0], (_, t) =>
      [t, ...PEOPLE[3].signals.map((signal) => signal[t].toFixed(2))].join(';'),
    ),
  ];
  const { run, path } = inFolder({
    ...toBids(PEOPLE.slice(4), 'study'),
    'study/SUB-001_TASK-Rest_EEG.EDF': toEdf(PEOPLE[0], { unit: 'mV' }),
    // Renamed, so the header still has the old names.
    'study/sub-01/sub-01_task-focus_eeg.vhdr': vision.header,
    'study/sub-01/sub-01_task-focus_eeg.EEG': vision.data,
    'study/sub-01/sub-01_task-focus_eeg.edf': toEdf(PEOPLE[1]),
    'study/sub-02/task-rest.bdf': toEdf(reversed, { bdf: true }),
    'study/sub-02/sub-02_task-focus_eeg.csv': table.join('\r\n'),
    'study/sub-02/sub-02_task-focus_eeg.json': '{"SamplingFrequency": 64}',
    'study/sub-02/sub-02_task-focus_answers.csv': 'a,b\n1,2',
    'study/sub-02/._sub-02_task-rest_eeg.edf': 'junk',
    'study/derivatives/clean/sub-01_task-rest_desc-ica_eeg.edf': 'junk',
    'study/sourcedata/sub-01_task-rest.edf': 'junk',
    'study/README': 'words',
  });
  symlinkSync(path('study'), path('study/sub-02/loop'));
  const [messy, clean] = [JSON.parse((await run('eeg', '@study', '--json')).stdout), await json(BIDS)];
  expect([messy.rows, messy.recordings, messy.score]).toEqual([clean.rows, 12, clean.score]);
  expect(messy.warnings.join()).toMatch(/1 file under derivatives.*1 file with a twin.*"time"/);
});

test("a folder laid out as L-FAME's is read as it is, for each of its three tasks", async () => {
  const recordings = cohort({
    sessions: ['premedita', 'posmedita'],
    tasks: ['restCE01', 'slMedita'],
    sampleRate: 250,
    seconds: 10,
  });
  const files = {
    ...Object.fromEntries(
      recordings.map(({ subject, session, task, signals }) => [
        `study/derivatives/ml_preproc_data/sub-0${subject}/sub-0${subject}_ses-${session}_task-${task}_eeg_preproc.npy`,
        toNpy({ signals }),
      ]),
    ),
    'study/participants.tsv': `participant_id\tgroup\n${[1, 2, 3, 4, 5, 6].map((i) => `sub-0${i}\t${['HK', 'SA', 'BF'][i % 3]}`).join('\n')}`,
  };
  expect(await json(files, '--where', 'session = "premedita"')).toMatchObject({
    verdict: 'above',
    filteredRows: 12,
    settings: { sampleRate: 250 },
  });
  const technique = await json(
    files,
    '@study/derivatives/ml_preproc_data',
    '--target',
    'group',
    '--where',
    'task = "slMedita"',
  );
  expect(technique).toMatchObject({ classes: ['BF', 'HK', 'SA'], verdict: 'unclear', recordings: 12 });
  expect(await json(files, '--sessions', 'premedita,posmedita', '--shots', '1', '--measure', 'auc')).toMatchObject({
    split: 'session',
    score: 1,
  });
  expect((await json(files, '--target', 'task = "slMedita"')).classes).toEqual([false, true]);
});

test("BIDS's tables give the events and the channels' types", async () => {
  const { events, ...recording } = trials();
  const result = await json(
    {
      [FIRST]: toEdf(recording),
      [FIRST.replace('eeg.edf', 'events.tsv')]:
        `onset\tduration\ttrial_type\n${events.map(({ start, label }) => `${start}\tn/a\t${label}`).join('\n')}`,
      [FIRST.replace('eeg.edf', 'channels.tsv')]: 'name\ttype\nOz\tEEG\nCz\tEEG\nFz\tEOG',
    },
    '--permutations',
    '19',
  );
  expect(result).toMatchObject({
    target: 'events',
    classes: ['off', 'on'],
    rows: 16,
    settings: { channels: ['Oz', 'Cz'] },
  });
});

test('one file of events may have any name', async () => {
  const result = await json({ 'night.edf': toEdf(trials()) }, '@night.edf', '--permutations', '19');
  expect(result).toMatchObject({ classes: ['off', 'on'], rows: 16, split: 'block' });
});

test.each([
  ['P{subject}_{task}', ({ subject, task }) => `P${subject}_${task}`],
  ['{task}/{Subject} (*)', ({ subject, task }) => `${task}/${subject} (v1.2)`],
])('files named as %s give the result of BIDS names', async (pattern, name) => {
  const files = Object.fromEntries(PEOPLE.map((one) => [`study/${name(one)}.edf`, toEdf(one)]));
  const result = await json({ ...files, 'study/other.edf': '' }, '--names', pattern);
  expect(result.subjects).toEqual((await json(BIDS)).subjects);
  expect(result.warnings).toEqual(['Left out 1 file whose name does not match --names.']);
});

function timedTables(column, timeOf) {
  return Object.fromEntries(
    PEOPLE.slice(0, 4).map(({ subject, task, signals }) => [
      `study/sub-${subject}_task-${task}.csv`,
      [`${column},Oz,Cz`, ...Array.from(signals[0], (value, t) => [timeOf(t), value, signals[1][t]])].join('\n'),
    ]),
  );
}

test.each([
  ['t', (t) => (t / 64).toFixed(2), 28],
  ['Time (ms)', (t) => Math.round((1000 * t) / 64), 28],
  // A pause in the middle costs each recording the window that would span it.
  ['timestamps', (t) => 1.7e9 + t / 64 + (t >= 512 ? 60 : 0), 24],
])("the column %s gives a table's rate and pauses", async (column, timeOf, rows) => {
  expect(await json(timedTables(column, timeOf))).toMatchObject({
    rows,
    settings: { sampleRate: 64, channels: ['Oz', 'Cz'] },
  });
});

test('a rate that the times contradict gets a warning', async () => {
  const { warnings } = await json(
    timedTables('time', (t) => t / 64),
    '--sample-rate',
    '128',
  );
  expect(warnings.join()).toMatch('implies 64 Hz');
});

test('a saved decoder labels a new recording', async () => {
  const { run, path } = inFolder({ ...BIDS, 'new.edf': toEdf(cohort({ people: 1, seed: 5 })[1]) });
  await run('eeg', '@study', '--save', '@decoder.json');
  const { stdout } = await run('eeg', '@new.edf', '--decoder', '@decoder.json', '--output', '@windows.csv');
  expect(stdout).toMatch(/^Of 7 windows, the decoder labels 100.0% focus.*new.edf +7 +0 +focus/s);
  expect(readFileSync(path('windows.csv'), 'utf8')).toMatch(
    /^recording,start,probability_focus,probability_rest,prediction\r?\nnew.edf,0,0\.9/,
  );
  expect((await run('predict', '@decoder.json', '@new.edf')).stderr).toMatch('theoremkit eeg FILE --decoder');
  expect((await run('eeg', '@new.edf', '--decoder', '@decoder.json', '--recenter')).stderr).toMatch(
    '--recenter does not apply with --decoder',
  );
});

test.each([
  [{ ...BIDS, [FIRST]: BIDS[FIRST].subarray(0, 3000) }, [], /sub-01_task-rest_eeg.edf: The file is cut short/],
  [{ ...BIDS, [FIRST]: 'version https://git-lfs.github.com/spec/v1' }, [], /git lfs pull/],
  [{ ...BIDS, 'study/sub-01_task-rest_eeg (1).edf': BIDS[FIRST] }, [], /named as the same recording/],
  [{ ...BIDS, 'study/sub-07_task-rest_eeg.edf': BIDS[FIRST] }, [], /hold the same signals/],
  [
    { ...BIDS, 'study/sub-07_task-rest_eeg.npy': toNpy(PEOPLE[0]) },
    [],
    /does not store its rate. Give it with --sample-rate/,
  ],
  [
    { ...without(BIDS, FIRST), 'study/sub-01_task-rest.vhdr': toBrainVision(PEOPLE[0]).header },
    [],
    /has no data file beside it/,
  ],
  [{ [`study/${PATIENT}_1.edf`]: '', [`study/${PATIENT}_2.edf`]: '' }, [], /The 2 files there must say whose they are/],
  [{ 'study/sub-01_task-rest_eeg.set': '' }, [], /Files in .set are not read/],
  [{ 'other/x': '' }, [], /Cannot read .*study: no such file/],
  [BIDS, ['--target', 'group'], /there is no participants.tsv/],
  [
    { ...BIDS, 'study/participants.tsv': 'participant_id\tgroup\nsub-1\ta\nsub-01\tb' },
    ['--target', 'group'],
    /two rows that differ/,
  ],
  [BIDS, ['--save', `@${FIRST}`], /would overwrite an input file/],
  [timedTables('time', (t) => t), [], /"time" is not all numbers that rise steadily in seconds/],
  [{ 'study/sub-01_task-rest_eeg.csv': 'a,b\nx,y\nz,w' }, [], /no column of numbers .* columns are "a", "b"/],
  [BIDS, ['--names', '{task}'], /--names must have \{subject\}/],
  [BIDS, ['--names', '{subject}.edf'], /--names matches none of the 12 files/],
  [BIDS, ['--bands', '30-8'], /must rise/],
  [BIDS, ['--time-limit', '0', '--save', '@decoder.json'], /stopped before a decoder was fitted/],
])('a folder that cannot be used is refused with the cause: %#', async (files, flags, message) => {
  const { code, stderr } = await inFolder(files).run('eeg', '@study', ...flags);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain(PATIENT);
  expect(code).toBe(2);
});
