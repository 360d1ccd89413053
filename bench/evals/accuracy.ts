import { fitProbes, type ProbeMethod } from '@theoremkit/behavior-geometry';
import { createRandom, type Interval } from '@theoremkit/core';
import { formatPercent } from '@theoremkit/core/internal/text';
import { type Part, type Result, result } from '../result.js';
import { mean } from '../statistics.js';
import { withPeer } from './peer.js';
import {
  type Population,
  realPopulation,
  type Shape,
  type Split,
  simulate,
  splitsOf,
  upTo,
  wideTable,
} from './populations.js';

const PROBES = 25;

interface Measured {
  readonly error: number;
  readonly coverage: number;
  readonly detail: string;
}

const points = (share: number): string => (100 * share).toFixed(2);

/** As a user would: fits to the known models, and predicts the others from their probes alone. Each fit has its own seed. */
function measure(population: Population, splits: readonly Split[], method: ProbeMethod, draws: number): Measured {
  const found = splits.flatMap(({ known, fresh }, k) => {
    const table = wideTable(population, known);

    return upTo(draws).flatMap((draw) => {
      const { model } = fitProbes(table, { method, count: PROBES, seed: k * draws + draw });
      return model.predict(wideTable(population, fresh, model.probes.map(Number))).map(({ estimate, interval }, at) => {
        const [truth, [low, high]] = [mean(population.scores[fresh[at]]), interval as Interval];
        return { miss: estimate - truth, held: Number(low <= truth && truth <= high), halfWidth: (high - low) / 2 };
      });
    });
  });
  const [bias, coverage, halfWidth] = (['miss', 'held', 'halfWidth'] as const).map((key) =>
    mean(found.map((own) => own[key])),
  );
  const error = mean(found.map(({ miss }) => Math.abs(miss)));
  return {
    error,
    coverage,
    detail: `error ${points(error)}, bias ${points(bias)}, ±${points(halfWidth)} points, ${formatPercent(coverage)} held`,
  };
}

function covers(name: string, { coverage, detail }: Measured, least: number): Result {
  return result({ case: `${name}, coverage`, peer: formatPercent(least), ratio: coverage / least, target: 1, detail });
}

function errsLess(name: string, { error }: Measured, peer: string, theirs: number, most: number): Result {
  return result({
    case: `${name}, error`,
    peer,
    ratio: theirs / error,
    target: 1 / most,
    detail: `${points(error)} points against ${points(theirs)}`,
  });
}

export const realModels: Part = () =>
  withPeer(async function* (peer) {
    for (const name of ['IFEval', 'ARC', 'MuSR'] as const) {
      const population = await realPopulation(name);
      const { folds, stronger, weaker } = splitsOf(population);
      await peer.call('load', { scores: population.scores });
      const theirs = await peer.call<Record<'mean' | 'ridge', number>>('random_probe_errors', {
        splits: folds,
        count: PROBES,
        draws: 40,
      });

      const chosen = measure(population, folds, 'chosen', 1);
      yield errsLess(`${name}, chosen`, chosen, 'the mean of random probes', theirs.mean, 0.62);
      yield errsLess(`${name}, chosen`, chosen, 'ridge on random probes', theirs.ridge, 0.85);
      yield covers(`${name}, chosen`, chosen, 0.92);
      const safe = measure(population, folds, 'stratified', 2);
      yield errsLess(`${name}, default`, safe, 'the mean of random probes', theirs.mean, 1);
      yield covers(`${name}, default`, safe, 0.9);
      yield covers(`${name}, default, stronger models`, measure(population, stronger, 'stratified', 10), 0.9);
      yield covers(`${name}, default, weaker models`, measure(population, weaker, 'stratified', 5), 0.9);
      yield covers(`${name}, sample, stronger models`, measure(population, stronger, 'sample', 30), 0.95);
    }
  });

const SHAPES: Record<string, Shape> = {
  '10 models': { models: 10, items: 300 },
  'graded scores': { models: 60, items: 300, graded: true },
  specialists: { models: 60, items: 300, topics: 5 },
  'a hard benchmark': { models: 60, items: 300, ability: -3.5 },
  '60 items': { models: 60, items: 60 },
};

export const otherShapes: Part = async function* () {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const population = simulate(name, shape);
    const { folds, stronger, weaker } = splitsOf(population);
    const random = createRandom(0);
    const plainError = mean(
      upTo(200).flatMap(() => {
        const probes = random.shuffle(upTo(shape.items)).slice(0, PROBES);
        return population.scores.map((own) => Math.abs(mean(probes.map((item) => own[item])) - mean(own)));
      }),
    );
    const safe = measure(population, folds, 'stratified', 4);
    yield errsLess(name, safe, 'the mean of random probes', plainError, 1);
    yield covers(name, safe, 0.9);
    yield covers(
      `${name}, stronger and weaker models`,
      measure(population, [...stronger, ...weaker], 'stratified', 5),
      0.9,
    );
  }
};
