import * as apr from '@theoremkit/apr-spw';
import * as bandit from '@theoremkit/bandit-convex';
import * as evals from '@theoremkit/behavior-geometry';
import * as eeg from '@theoremkit/eeg-decoding';
import { readTable } from '@theoremkit/io';
import * as jrf from '@theoremkit/jrf-fairness';
import * as ranking from '@theoremkit/judgment-ranking';
import * as loscar from '@theoremkit/loscar-sgd';
import * as mio from '@theoremkit/mio-fairness';
import * as nash from '@theoremkit/nash-inference';
import * as population from '@theoremkit/nash-inference/population';
import * as sia from '@theoremkit/sia-steering';
import * as so3 from '@theoremkit/so3-regression';
import * as trees from '@theoremkit/splinter-trees';
import * as threads from '@theoremkit/splinter-trees/threads';
import { cohort, toBrainVision, toEdf, toNpy } from '../support/eeg.js';
import { CYCLE, JUDGMENTS, LETTERS, POPULATION, RESULTS, REWARDED, ROLLOUTS, ROWS, VOTES } from './samples.js';

export const ENTRIES = {
  apr,
  bandit,
  eeg,
  evals,
  jrf,
  loscar,
  mio,
  nash,
  population,
  ranking,
  sia,
  so3,
  threads,
  trees,
};

const DECISIONS = { protected: 'sex', outcome: 'hired' };
const FAIR = { target: 'hired', protected: 'sex', gamma: 0.02, maxFeatures: 6 };
const groupNoise = jrf.noise.symmetric(0.1);
const NOISY = { target: 'hired', protected: 'sex', groupNoise };
const SEARCH = { domain: [0, 1], tolerance: 0.2 };
const JUDGED = {
  candidates: ['a', 'bb', 'ccc'],
  seed: 0,
  judge: (first, second) => Number(first.length > second.length),
};
const RACED = apr.replayRace([4, 1, 3, 2], { k: 2, seed: 1 });
const GROUPS = { ...RACED, kept: RACED.kept.map((kept) => ({ ...kept, value: ['a', 'b'] })) };
const RATINGS = ranking.fitRanking(JUDGMENTS).model;
const TURNED = so3.randomRotations(24).map(([w, x, y, z], row) => ({ w, x, y, z, energy: row === 0 ? null : w * x }));
const TURNS = { target: 'energy', rotations: [{ quaternion: ['w', 'x', 'y', 'z'] }] };
const EEG = cohort({ people: 2, seconds: 8 });
const REWARDS = [1, 0, 1, 1];
const kink = (x) => Math.abs(x - 0.3);
const lengths = (texts) => texts.map(({ length }) => length);
const write = (seed) => sia.generate(LETTERS, 'p', { seed, maxTokens: 3 });
const step = (x) => {
  x[0] -= 0.1 * x[0];
};
const SIMULATION = { init: Float64Array.of(1, 2), step, stepTimes: [1, 2], window: 2, delay: 2, density: 1, rounds: 2 };

/**
 * A working call of each public function, for the rules that hold across packages. The marks say which apply:
 * `options` (the last argument), `table` (the first), `long` work, `signal`, `timed` for a result that holds times.
 */
export const CALLS = [
  ['trees.fitTree', 'table options long', ROWS, { target: 'hired' }],
  ['trees.rashomonSet', 'table options long', ROWS, { target: 'hired', maxDepth: 2 }],
  ['threads.fitTree', 'table options long signal', ROWS, { target: 'hired', folds: 3, threads: 1 }],
  ['threads.rashomonSet', 'table options long signal', ROWS, { target: 'hired', maxDepth: 2, threads: 1 }],
  ['trees.binTable', 'options', ROWS, { target: 'hired' }],

  ['mio.audit', 'table options long', ROWS, DECISIONS],
  [
    'mio.auditLinear',
    'table options long signal',
    ROWS,
    { ...DECISIONS, protected: ['sex', 'job', 'score'], solver: 'native' },
  ],
  ['mio.groupMetrics', 'table options', ROWS, DECISIONS],
  ['mio.ratioChecker', 'options', ROWS, DECISIONS],
  ['mio.fitRuleSet', 'table options long signal', ROWS, FAIR],
  ['mio.fitLinear', 'table options long signal', ROWS, FAIR],

  ['jrf.fairnessGap', 'table options', ROWS, { ...DECISIONS, groupNoise }],
  ['jrf.fitRobust', 'table options long', ROWS, { ...NOISY, maxGap: 0.05 }],
  ['jrf.robustLoss', 'options', ROWS, { ...NOISY, lambda: 1 }],
  ['jrf.requiredSampleSize', 'options', { groupNoise, groupShare: 0.5, error: 0.1 }],

  ['bandit.minimize', 'options long signal', kink, SEARCH],
  ['bandit.localizationGap', 'options', kink, SEARCH],
  ['bandit.estimateSamples', 'options', { gap: 0.1, sigma: 1 }],

  ['nash.solveNash', '', CYCLE],
  ['nash.maxEntropyNash', '', CYCLE],
  ['nash.dualityGap', '', CYCLE, [1, 0, 0]],
  ['nash.regularizedNash', 'options', CYCLE, { tau: 0.1 }],
  ['nash.nashMirrorDescent', 'options long', CYCLE, { tolerance: 0.01 }],
  ['nash.nashRanking', 'options', CYCLE, { candidates: ['a', 'b', 'c'] }],
  ['nash.rankVotes', 'table options long', VOTES, { winner: 'winner', cluster: false }],
  ['nash.rankWins', 'options long', CYCLE, { candidates: ['a', 'b', 'c'] }],
  ['nash.bestOfNash', 'options long signal', JUDGED],
  ['nash.bestOfBorda', 'options signal', JUDGED],
  ['nash.judgePairs', 'options signal', JUDGED],
  ['nash.bestOfN', 'options signal', { candidates: ['a', 'bb'], seed: 0, reward: ({ length }) => length }],
  ['nash.fromReward', 'options', ({ length }) => length, { scale: 1 }],
  ['nash.fromLogprobs', 'options', () => [], { labels: ['A', 'B'] }],
  ['nash.majority', '', [JUDGED.judge]],
  ['nash.judgePrompt', 'options', 'a', 'b', { rubric: 'Be brief.' }],
  ['nash.readVerdict', 'options', 'Answer: A', { isCutOff: false }],
  ['population.equilibrium', 'options', POPULATION],
  ['population.bestResponseDynamics', 'options long', POPULATION, { maxRounds: 100 }],
  ['population.exclusionMap', 'options', POPULATION, { steps: 3 }],
  ['population.bonusFor', '', POPULATION, [1, 1]],
  ['population.diversityFor', 'options', POPULATION, { floor: 0.3 }],
  ['population.inconsistencyFrom', '', [[[7, 3]], [[2, 8]]]],
  ['population.readSurvey', 'table options', ROWS, { group: 'hired', questions: ['job'] }],

  ['ranking.fitRanking', 'table options long', JUDGMENTS, { intervals: 'bootstrap', resamples: 100 }],
  ['ranking.nextPairs', 'options', RATINGS, { count: 2 }],
  ['ranking.rubricScores', 'table options', JUDGMENTS, { candidate: 'first' }],
  ['ranking.judgeAgreement', 'table options long', JUDGMENTS, { resamples: 100 }],
  [
    'ranking.recovery',
    'options long',
    { votes: JUDGMENTS, scores: JUDGMENTS },
    { order: ['a', 'b'], candidate: 'first', resamples: 100 },
  ],

  ['evals.fitMap', 'table options', RESULTS, { dimensions: 2 }],
  ['evals.fitProbes', 'table options', RESULTS, { count: 3, method: 'stratified' }],
  [
    'evals.pairedShift',
    'table options',
    RESULTS,
    { condition: 'family', before: 0, resamples: 100, model: RESULTS.map(() => 'all') },
  ],
  ['evals.positionRates', 'table options', RESULTS, { position: 'family' }],
  ['evals.groupRates', 'table options', RESULTS, { by: 'family', outcome: 'score' }],
  ['evals.transferTable', 'table options', RESULTS, { source: 'family' }],
  ['evals.worstOfK', 'table options', RESULTS, { k: 1, outcome: 'score' }],
  [
    'evals.coupling',
    'table options',
    RESULTS,
    { explanation: 'score', self: 'score', target: 'family', resamples: 100 },
  ],

  ['so3.fitRotations', 'table options long', TURNED, TURNS],
  ['so3.estimateSamples', 'options', { bodies: 2, bandwidth: 12, noise: 0.1, error: 0.1 }],
  ['so3.randomRotations', 'options', 2, { seed: 1 }],
  ['so3.wigner', '', [1, 0, 0, 0], 2],

  ['eeg.evaluateDecoder', 'options long', EEG, { target: 'task', classes: ['rest', 'focus'], permutations: 2 }],
  ['eeg.fitDecoder', 'options long', EEG, { target: 'task', bands: [[8, 13]], channels: ['Oz'] }],
  ['eeg.parseEdf', 'options', toEdf(EEG[0]), { ignore: ['Cz'] }],
  ['eeg.parseBrainVision', 'options', toBrainVision(EEG[0]), { ignore: ['Cz'] }],
  ['eeg.brainVisionFileNames', '', toBrainVision(EEG[0]).header],
  ['eeg.parseNpy', 'options', toNpy(EEG[0]), { sampleRate: 64 }],
  ['eeg.bandPass', 'options', EEG[0].signals[0], { sampleRate: 64, band: [8, 13] }],
  ['eeg.bandPower', 'options', EEG[0].signals[0], { sampleRate: 64 }],
  ['eeg.identityOf', '', 'sub-01'],

  ['sia.generate', 'options signal', LETTERS, 'p', { maxTokens: 3 }],
  ['sia.stream', 'options', LETTERS, 'p', { maxTokens: 3 }],
  ['sia.calibrate', 'options long signal', LETTERS, ['p', 'q'], { rate: 0.5, maxTokens: 3 }],
  ['sia.bestOfN', 'options signal', 2, write, lengths, { concurrency: 1 }],
  ['sia.trainValueHead', 'options long signal', REWARDED, { ridge: 1 }],
  ['sia.stepDistribution', 'options', [2, 1], { values: [0, 1] }],
  ['sia.fromReward', '', lengths],
  ['sia.rollout', 'options', LETTERS, lengths, { samples: 1 }],
  ['sia.wordValue', 'options', { favor: ['a'], avoid: ['b'] }],
  ['sia.countWord', '', 'a b', 'a'],
  ['sia.entropyGate', '', 1],
  ['sia.entropyJumpGate', '', 1],
  ['sia.denseGate', ''],
  ['sia.randomGate', '', 0.5],
  ['sia.firstTokensGate', '', 2],
  ['sia.rateGate', 'options', 0.5, { threshold: 1 }],
  ['sia.anyGate', '', sia.denseGate()],

  ['apr.race', 'options signal timed', ({ index }) => index, { n: 4, k: 2, probes: 2, seed: 1 }],
  ['apr.raceGroups', 'options signal timed', ({ index }) => index, { n: 4, k: 2, groupSize: 2, seed: 1 }],
  ['apr.replayRace', 'options', [4, 1, 3, 2], { k: 2, seed: 1 }],
  ['apr.advantages', 'options', RACED, REWARDS, { scale: 1 }],
  ['apr.earlyAdvantages', 'options', [1, 0], { n: 4, scale: 1 }],
  ['apr.groupAdvantages', 'options', GROUPS, REWARDS.map((reward) => [reward, 0]), { scale: 1 }],
  ['apr.weightedMean', '', RACED, REWARDS],
  ['apr.toJsonLines', 'options', RACED, REWARDS, { scale: 1 }],
  ['apr.kaplanMeier', '', [{ latencyMs: 1 }, { latencyMs: 2, censored: true }]],
  ['apr.modelWeights', 'options', [1, 2], { n: 4, k: 2, cdf: (latency) => latency / 5, normalize: true }],
  ['apr.selectionProbability', 'options', 0.5, { n: 4, k: 2 }],
  ['apr.auditRollouts', 'table options', ROLLOUTS, { confidence: 0.9 }],

  ['loscar.simulate', 'options', SIMULATION],
  ['loscar.sharedMask', 'options', { seed: 0, round: 1, size: 10, count: 3 }],
  ['loscar.sgd', 'options', () => {}, { learningRate: 0.1 }],
].map(([name, marks, ...args]) => {
  const [entry, key] = name.split('.');
  return { name, args, is: (mark) => marks.includes(mark), work: ENTRIES[entry][key] };
});

/** These need a transport or a finished run, work in place or are plain arithmetic. Their own tests hold them to the rules. */
export const NOT_CALLED = [
  'loscar.runWorker',
  'loscar.runReducer',
  'loscar.replay',
  'loscar.merge',
  'mio.certifiedGroups',
  'ranking.toRating',
];

/** For each function of the user's that does the work: a call that uses `fail` in its place. */
export const CALLBACKS = {
  'an experiment': (fail) => bandit.minimize(fail, SEARCH),
  'a guess at the mean': (fail) => bandit.localizationGap(fail, SEARCH),
  'a judge': (fail) => nash.bestOfNash({ ...JUDGED, judge: fail }),
  'a key': (fail) => nash.bestOfNash({ ...JUDGED, key: fail }),
  'a cache that is read': (fail) => nash.bestOfNash({ ...JUDGED, cache: { get: fail, set() {} } }),
  'a cache that is written': (fail) => nash.bestOfNash({ ...JUDGED, cache: { get() {}, set: fail } }),
  'a sampler of answers': (fail) => nash.bestOfNash({ judge: JUDGED.judge, sample: fail, n: 2 }),
  'a reward for one answer': (fail) => nash.bestOfN({ candidates: ['a', 'b'], reward: fail }),
  'a sampler of generations': (fail) => sia.bestOfN(2, fail, lengths),
  'a reward for texts': (fail) => sia.bestOfN(2, write, fail),
  'a value model': (fail) => sia.generate(LETTERS, 'p', { value: fail, gate: sia.denseGate() }),
  'a gate': (fail) => sia.generate(LETTERS, 'p', { value: sia.fromReward(lengths), gate: fail }),
  'a rollout': (fail) => apr.race(fail, { n: 2, k: 1 }).settled,
  'a model of latency': (fail) => apr.modelWeights([1, 2], { n: 4, k: 2, cdf: fail }),
  'a step': (fail) => [...loscar.simulate({ ...SIMULATION, step: fail })],
  'a maker of the first model': (fail) => [...loscar.simulate({ ...SIMULATION, init: fail })],
  'a loader of a recording': (fail) => eeg.fitDecoder([...EEG, { ...EEG[0], load: fail }], { target: 'task' }),
  'a map of fields': (fail) => readTable('[{"a":1}]', { mapField: fail }),
};

/** One of each class that can be stored. */
export const STORED = {
  Tree: () => trees.fitTree(ROWS, { target: 'hired' }).model,
  RashomonSet: () => trees.rashomonSet(ROWS, { target: 'hired', maxDepth: 2 }),
  RuleSet: async () => (await mio.fitRuleSet(ROWS, FAIR)).model,
  LinearModel: async () => (await mio.fitLinear(ROWS, FAIR)).model,
  RobustModel: () => jrf.fitRobust(ROWS, { ...NOISY, maxGap: 0.05 }).model,
  RankingModel: () => RATINGS,
  MapModel: () => evals.fitMap(RESULTS).model,
  ProbesModel: () => evals.fitProbes(RESULTS).model,
  RotationModel: () => so3.fitRotations(TURNED, TURNS).model,
  EegDecoder: () => eeg.fitDecoder(EEG, { target: 'task' }).model,
  ValueHead: async () => (await sia.trainValueHead(REWARDED)).model,
  ConvexSearch: () => new bandit.ConvexSearch(SEARCH),
  BiasMonitor: () => new apr.BiasMonitor(),
};

/** Calls `work`, and waits for all that it does. */
export async function outcomeOf(work, args) {
  const result = await work(...args);
  if (result?.settled) return result.settled;
  return result?.[Symbol.toStringTag] === 'Generator' ? [...result] : result;
}
