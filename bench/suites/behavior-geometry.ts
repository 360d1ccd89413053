import { appendFileSync, writeFileSync } from 'node:fs';
import { fitMap, fitProbes } from '@theoremkit/behavior-geometry';
import { otherShapes, realModels } from '../evals/accuracy.js';
import { withPeer } from '../evals/peer.js';
import { readResults, realPopulation, simulate, upTo, wideTable } from '../evals/populations.js';
import { interleave, type Timed, timed } from '../measure.js';
import { commandWithPeak } from '../process.js';
import { formatMs, type Part, type Result, result } from '../result.js';
import { scratchPath } from '../scratch.js';
import { mean } from '../statistics.js';

function within(name: string, ms: number, mostMs: number): Result {
  return result({ case: name, peer: formatMs(mostMs), ratio: mostMs / ms, target: 1, detail: formatMs(ms) });
}

const speed: Part = () =>
  withPeer(async function* (peer) {
    const [long, population] = await Promise.all([readResults('IFEval'), realPopulation('IFEval')]);
    await peer.call('load', { scores: population.scores });
    const [map, mds] = await interleave(
      [timed(() => fitMap(long).eigenvalues), () => peer.call<Timed<number[]>>('classical_mds', {})],
      {
        rounds: 9,
        warmUps: 2,
      },
    );
    if (map.answer.some((value, k) => Math.abs(value - mds.answer[k]) > 1e-8))
      throw new Error('The eigenvalues differ.');
    yield within('IFEval, fitMap', map.ms, 100);
    const detail = `${formatMs(map.ms)} from long rows, against ${formatMs(mds.ms)} from a matrix`;
    yield result({ case: 'IFEval, fitMap', peer: 'scikit-learn', ratio: mds.ms / map.ms, target: null, detail });

    for (const method of ['stratified', 'chosen'] as const) {
      const [{ ms }] = await interleave([timed(() => fitProbes(long, { method }))], { rounds: 3, warmUps: 0 });
      yield within(`IFEval, fitProbes, ${method}`, ms, 2000);
    }

    const everyModel = upTo(population.scores.length);
    const { model } = fitProbes(wideTable(population, everyModel), { method: 'sample' });
    const probes = model.probes.map(Number);
    const answers = wideTable(population, everyModel, probes);
    const [ours, theirs] = await interleave(
      [
        timed(() => model.predict(answers).map(({ estimate }) => estimate)),
        () => peer.call<Timed<number[]>>('aipw', { probes }),
      ],
      { rounds: 3, warmUps: 0 },
    );
    // Release 1.0.0 weighs the probes' own scores a little differently from the repository, whose formula we use.
    const gap = mean(ours.answer.map((estimate, k) => Math.abs(estimate - theirs.answer[k])));
    if (gap > 0.005) throw new Error(`The estimates differ by ${gap}.`);
    yield result({
      case: 'IFEval, 429 estimates',
      peer: 'BenchPred',
      ratio: theirs.ms / ours.ms,
      target: 10,
      detail: `${formatMs(ours.ms)} with intervals, against ${formatMs(theirs.ms)} without; ${(100 * gap).toFixed(2)} points apart`,
    });
  });

const scale: Part = async function* () {
  const commandFor = (items: number): ReturnType<typeof commandWithPeak> => {
    const path = scratchPath(`results-${items}.csv`);
    writeFileSync(path, 'model,family,item,score\n');
    for (const [model, own] of simulate('scale', { models: 1000, items }).scores.entries()) {
      appendFileSync(path, own.map((score, item) => `m${model},f${model % 40},q${item},${score}\n`).join(''));
    }
    return commandWithPeak('evals', 'probes', path, '--json');
  };
  const [small, large] = await interleave([commandFor(1000), commandFor(10_000)], { rounds: 1, warmUps: 0 });
  if (JSON.parse(large.answer.stdout).rows !== 1e7) throw new Error('Rows went missing.');
  const name = '1,000 models × 10,000 items';
  const detail = `${formatMs(large.ms)}, against ${formatMs(small.ms)}`;
  yield result({
    case: `${name}, time`,
    peer: '12 times that of 1,000 items',
    ratio: (12 * small.ms) / large.ms,
    target: 1,
    detail,
  });
  const { megabytes } = large.answer;
  yield result({
    case: `${name}, memory`,
    peer: '1 GB',
    ratio: 1000 / megabytes,
    target: 1,
    detail: `peak ${megabytes.toFixed(0)} MB resident`,
  });
};

export default { speed, accuracy: realModels, shapes: otherShapes, scale } satisfies Record<string, Part>;
