import { join } from 'node:path';
import { fitMap, fitProbes } from '@theoremkit/behavior-geometry';
import { readFile, writeFile } from '@theoremkit/io/node';
import { beforeAll, describe, expect, test } from 'vitest';
import { describeWithData } from './requirements.js';
import { theoremkit } from './run.js';
import { workFolder } from './snippets.js';

const near = (value, digits = 5) =>
  Array.isArray(value) ? value.map((one) => near(one, digits)) : expect.closeTo(value, digits);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
/** Within a share of figures in points. The references for random probes are themselves means of 20 draws. */
const expectWithin = (shares, points, slack) => {
  for (const [k, share] of shares.entries()) expect(Math.abs((100 * share) / points[k] - 1)).toBeLessThan(slack);
};

// Errors are in points, for 10, 25, 50 and 100 probes.
const SETS = [
  {
    file: 'ifeval',
    sum: 76_803,
    extremes: [0.036969, 0.879852],
    eigenvalues: [22.787528, 3.721436, 3.11226],
    total: 75.999604,
    first: ['q272', 'q342', 'q325', 'q176', 'q181'],
    radius: 0.640587,
    plain: [10.77, 6.59, 4.67, 2.95],
    sample: [9.18, 5.47, 3.74, 2.64],
    neighbors: [7.65, 5.16, 3.71, 2.8],
    chosen: [5.17, 3.75, 2.7, 2.01],
    ridge: 4.7,
    median: 16.51,
    coverage: [0.946, 0.939, 0.953],
    frontier: { chosen: 29.8, coverage: 0, sample: 7 },
  },
  {
    file: 'arc-challenge-wide',
    sum: 129_828,
    extremes: [0.204778, 0.750853],
    eigenvalues: [6.089368, 1.420872, 0.764901],
    total: 29.216522,
    first: ['q160', 'q658', 'q24', 'q538', 'q926'],
    radius: 0.567913,
    plain: [11.81, 7.56, 5.13, 3.66],
    sample: [8.16, 4.92, 3.36, 2.52],
    neighbors: [6.67, 5.07, 3.7, 2.77],
    chosen: [3.8, 2.59, 2.03, 1.69],
    ridge: 4.56,
    median: 10.25,
    coverage: [0.929, 0.962, 0.981],
    frontier: { chosen: 11.13, coverage: 0, sample: 6.45 },
  },
  {
    file: 'musr-wide',
    sum: 129_427,
    extremes: [0.322751, 0.535714],
    eigenvalues: [8.514062, 2.983552, 1.917456],
    total: 66.774682,
    first: ['q558', 'q430', 'q743', 'q755', 'q369'],
    radius: 0.62361,
    plain: [12.44, 7.42, 5.27, 3.61],
    sample: [8.67, 4.9, 3.36, 2.43],
    neighbors: [3.02, 2.63, 2.35, 2.06],
    chosen: [2.03, 1.72, 1.38, 1.15],
    ridge: 2.38,
    median: 3.35,
    coverage: [0.946, 0.946, 0.963],
    frontier: { chosen: 5.65, coverage: 0.06, sample: 5.28 },
  },
];

describeWithData('real evaluation results, against values computed with NumPy and SciPy', (data) => {
  const json = (command, file, ...flags) =>
    JSON.parse(theoremkit(['evals', command, data(`evals/${file}`), '--json', ...flags]));

  describe.each(SETS)('$file', (set) => {
    let [table, map, truth] = [];
    beforeAll(async () => {
      ({ table } = await readFile(data(`evals/${set.file}.csv.gz`)));
      map = fitMap(table);
      truth = new Map(map.positions.map(({ model, score }) => [model, score]));
    });
    const validated = (method) => fitProbes(table, { method, family: 'fold' });
    /** Fits to some models and estimates others, as a user does. */
    const tryOn = (column, isKnown, isNew, options) => {
      const values = table.values(column);
      const where = (holds) => table.take([...values.keys()].filter((row) => holds(values[row])));
      return fitProbes(where(isKnown), options)
        .model.predict(where(isNew))
        .map(({ model, estimate, interval: [low, high] }) => {
          const score = truth.get(model);
          return {
            miss: estimate - score,
            held: Number(low <= score && score <= high),
            isInside: low <= estimate && estimate <= high,
          };
        });
    };
    const onFolds = (options) =>
      [0, 1, 2, 3, 4].flatMap((k) =>
        tryOn(
          'fold',
          (fold) => fold !== k,
          (fold) => fold === k,
          options,
        ),
      );

    test('the map', () => {
      const scores = [...truth.values()];
      expect(mean(scores) * map.models * map.items).toEqual(near(set.sum));
      expect([Math.min(...scores), Math.max(...scores)]).toEqual(near(set.extremes));
      expect([...map.eigenvalues.slice(0, 3), map.total]).toEqual(near([...set.eigenvalues, set.total]));
      const median = scores.toSorted((a, b) => a - b)[scores.length >> 1];
      expect(100 * mean(scores.map((score) => Math.abs(score - median)))).toEqual(near(set.median, 2));
      expect(map.model.cover({ count: 3 }).radius).toEqual(near(set.radius));
    });

    test('`chosen`, and its failure on stronger models', () => {
      const { probes, validation } = validated('chosen');
      const { curve, noProbeError, frontier, error } = validation;
      expect(probes.slice(0, 5)).toEqual(set.first);
      expect([...curve.map((point) => point.error), frontier.error].map((share) => 100 * share)).toEqual(
        near([...set.chosen, set.frontier.chosen], 2),
      );
      // The reference is the median of all models, which no fold knows.
      expect(100 * noProbeError).toBeGreaterThan(set.median);
      expectWithin([noProbeError], [set.median], 0.2);
      expect(error).toBeLessThan(Math.min(0.62 * set.plain[1], 0.85 * set.ridge) / 100);
      // The supplied folds are unbalanced within the weakest half, so this one splits it by families.
      expect(fitProbes(table, { method: 'chosen' }).validation.frontier.coverage).toEqual(
        near(set.frontier.coverage, 1.7),
      );
      expect(curve.slice(0, 3).map((point) => point.coverage)).toEqual(near(set.coverage, 1));
      expect(mean(onFolds({ method: 'chosen' }).map(({ held }) => held))).toBeGreaterThanOrEqual(0.92);
    });

    test('the methods with random probes', () => {
      const { curve, frontier } = validated('sample').validation;
      expectWithin(
        curve.map((point) => point.sampleMeanError),
        set.plain,
        0.12,
      );
      expectWithin([...curve.map((point) => point.error), frontier.error], [...set.sample, set.frontier.sample], 0.12);
      expect(frontier.coverage).toBeGreaterThanOrEqual(0.95);
      // This is a single draw.
      expectWithin(
        validated('neighbors').validation.curve.map((point) => point.error),
        set.neighbors,
        0.25,
      );
    });

    test('the default beats the plain mean, and holds for models that beat all known ones', () => {
      const names = [...truth.keys()].sort((a, b) => truth.get(a) - truth.get(b));
      const [weak, best] = [names.slice(0, names.length >> 1), names.slice(-Math.floor(0.3 * names.length))].map(
        (own) => new Set(own),
      );
      const [folds, frontier] = [
        onFolds(),
        tryOn(
          'model',
          (name) => weak.has(name),
          (name) => best.has(name),
        ),
      ];
      for (const found of [folds, frontier]) {
        expect(mean(found.map(({ held }) => held))).toBeGreaterThanOrEqual(0.9);
        expect(found.every(({ isInside }) => isInside)).toBe(true);
      }
      expect(100 * mean(folds.map(({ miss }) => Math.abs(miss)))).toBeLessThan(set.plain[1]);
      const { error, frontier: beyond } = validated('stratified').validation;
      expect(100 * error).toBeLessThan(0.95 * set.sample[1]);
      expect(beyond.error).toBeLessThan(beyond.sampleMeanError);
      expect(Math.abs(beyond.bias)).toBeLessThan(0.03);
    });
  });

  test('the command picks 25 probes of IFEval, and estimates from them', async () => {
    const [saved, fresh] = ['probes.json', 'new.csv'].map((name) => join(workFolder(), name));
    const { probes, warnings } = json('probes', 'ifeval.csv.gz', '--save', saved);
    expect([new Set(probes).size, warnings]).toEqual([25, []]);
    await writeFile(fresh, `model,item,score\n${probes.map((item) => `007,${item},1\n`).join('')}`);
    expect(JSON.parse(theoremkit(['evals', 'estimate', saved, fresh, '--json'])).estimates).toEqual([
      { model: '007', estimate: near(1, 1), interval: [near(0.872, 2), 1] },
    ]);
  });

  test('ten chosen probes find the top quarter of IFEval', async () => {
    const { table } = await readFile(data('evals/ifeval.csv.gz'));
    const scores = fitMap(table)
      .positions.map(({ score }) => score)
      .sort((a, b) => a - b);
    const { detection } = fitProbes(table, {
      method: 'chosen',
      count: 10,
      family: 'fold',
      threshold: scores[321],
    }).validation;
    expect(detection).toMatchObject({
      prevalence: near(0.25, 2),
      auprc: near(0.94, 1.7),
      sampleMeanAuprc: near(0.82, 1),
    });
  });

  test('CRUXEval and τ-bench in k attempts', () => {
    const rates = (file, key, ...flags) =>
      json('failures', file, ...flags).settings.flatMap((own) => own.rates.map((rate) => rate[key]));
    expect(rates('cruxeval-tries.csv.gz', 'any', '--outcome', 'passed', '--k', '1,5')).toEqual(
      near([0.3595, 0.449911, 0.342125, 0.402867]),
    );
    expect(rates('cruxeval-tries.csv.gz', 'any', '--outcome', 'passed', '--positive', '0', '--k', '5')).toEqual(
      near([0.719311, 0.713671]),
    );
    expect(rates('tau-airline.csv', 'all', '--k', '1,2,3,4')).toEqual(near([0.42, 0.273333, 0.22, 0.2]));
  });

  test('CRUXEval from input to output', () => {
    const shift = (...flags) =>
      json(
        'shift',
        'cruxeval-tries.csv.gz',
        '--condition',
        'condition',
        '--before',
        'input',
        '--after',
        'output',
        ...flags,
      );
    expect(shift('--where', 'try == 0')).toMatchObject({
      fell: 170,
      rose: 154,
      shift: near(-0.02),
      interval: near([-0.063986, 0.024085]),
      pValue: near(0.404694),
    });
    expect(shift()).toMatchObject({
      shift: near(-0.017375),
      standardError: near(0.0203, 4),
      interval: near([-0.0572, 0.0224], 2),
    });
  });

  test('the worst depth of a needle', () => {
    const flags = ['--outcome', 'score < 7', '--where', 'try == 1', '--position', 'depth', '--item', 'context_length'];
    expect(json('failures', 'needle.csv', ...flags)).toMatchObject({
      rows: 1225,
      pooled: near(540 / 1225),
      worst: { at: 18.685, rate: near(26 / 35), interval: near([0.462525, 0.927121]) },
    });
  });
});
