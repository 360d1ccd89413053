// The paper's claim, that a junction is best spent where entropy is high, on an instruction-tuned model.
//
// Fixed before the run: the test is the ratio of the entropy gate's gain to a rival's, summed over both rates, once at
// equal rates and once at equal KL. A gate wins if both 95% intervals exclude 1 in its favour, and the default changes
// only if a rival wins. The ratios at single rates and against Best-of-N are only reported.
import { formatPercent } from '@theoremkit/core/internal/text';
import { bestOfN, generate } from '@theoremkit/sia-steering';
import { transformersModel } from '@theoremkit/sia-steering/transformers';
import { smolInstructOnnx } from '../language/models.js';
import { HELD_OUT, TRAINING } from '../language/prompts.js';
import { formatMs, type Result, result } from '../result.js';
import { type Estimate, formatEstimate, mean, paired } from '../statistics.js';
import { distinct2, junctionRate, meanKl, perplexity, total } from './figures.js';
import { bestOfGain, gainOf, interpolate, outcomesOf, ratioAtKl, ratioAtRates } from './gates-curves.js';
import { pilot } from './gates-pilot.js';
import { COMMON, chatFor, rewardFor } from './gates-task.js';
import { KINDS, POOL, RATES, runTrial, steeringFor, type Trial } from './gates-trials.js';

// Nothing is trained here, so any opening but the pilot's will do. These take half an hour.
const PROMPTS = [...HELD_OUT, ...TRAINING].slice(0, 67);
const TIMED = PROMPTS.filter((_, i) => i % 9 === 0);
const BEST_OF = [1, 2, 4, 8, POOL];
const ARMS = KINDS.flatMap((_, kind) => RATES.map((_, rate) => ({ kind, rate })));

export async function* compareGates(): AsyncGenerator<Result> {
  const trials: Trial[] = [];
  for (const [index, prompt] of PROMPTS.entries()) {
    trials.push(await runTrial(prompt, index));
    if (trials.length % 10 === 0) console.error(`  ${trials.length} of ${PROMPTS.length} openings`);
  }
  yield* againstRivals(trials);
  yield* againstBestOfN(trials);
}

function* againstRivals(trials: readonly Trial[]): Generator<Result> {
  for (const rival of [1, 2]) {
    const compare = (name: string, ratioOf: (drawn: readonly Trial[]) => number, target: number | null = null) => {
      const ratio = paired([trials], ratioOf);
      const [peer, detail] = [`the ${KINDS[rival]} gate`, formatEstimate(ratio)];
      return result({ case: `gain of the entropy gate at ${name}`, peer, ratio: ratio.value, target, detail });
    };
    yield compare('equal rates', (drawn) => ratioAtRates(drawn, [0, rival], RATES));
    yield compare('equal KL', (drawn) => ratioAtKl(drawn, [0, rival]));
    for (const rate of RATES) {
      const target = KINDS[rival] === 'random' && rate === 0.2 ? 1.2 : null;
      yield compare(formatPercent(rate), (drawn) => ratioAtRates(drawn, [0, rival], [rate]), target);
    }
  }
}

async function* againstBestOfN(trials: readonly Trial[]): AsyncGenerator<Result> {
  const times = await timeResponses();
  const estimate = (statistic: (drawn: readonly Trial[]) => number): Estimate => paired([trials], statistic);
  const plain = trials.flatMap((trial) => trial.plain);
  console.error(`  unsteered: perplexity ${perplexity(plain).toFixed(1)}, distinct-2 ${distinct2(plain).toFixed(2)}`);
  for (const [i, n] of BEST_OF.entries()) {
    const gain = formatEstimate(estimate((drawn) => bestOfGain(drawn, n)));
    console.error(`  Best-of-${n}: gain ${gain}, ${formatMs(times[ARMS.length + i])} of CPU`);
  }
  for (const [i, { kind, rate }] of ARMS.entries()) {
    const ratio = estimate((drawn) => {
      const curve = BEST_OF.map((n, j) => [times[ARMS.length + j], bestOfGain(drawn, n)] as const);
      return gainOf(drawn, kind, rate) / interpolate(curve, times[i]);
    });
    const outcomes = outcomesOf(trials, kind, rate);
    const figures = [
      `gain ${formatEstimate(estimate((drawn) => gainOf(drawn, kind, rate)))}`,
      `steered ${formatPercent(junctionRate(outcomes))}`,
      `KL ${meanKl(outcomes).toFixed(2)}`,
      `perplexity ${perplexity(outcomes).toFixed(1)}`,
      `distinct-2 ${distinct2(outcomes).toFixed(2)}`,
      `tokens ${(total(outcomes, 'tokens') / outcomes.length).toFixed(1)}`,
      `${formatMs(times[i])} of CPU`,
    ];
    yield result({
      case: `gain of the ${KINDS[kind]} gate at ${formatPercent(RATES[rate])}`,
      peer: 'Best-of-N at equal CPU time',
      ratio: ratio.value,
      target: null,
      detail: `${formatEstimate(ratio)}; ${figures.join(', ')}`,
    });
  }
}

/** The CPU milliseconds of one response on its own, for each of `ARMS` and then each of `BEST_OF`. */
async function timeResponses(): Promise<number[]> {
  const [model, { sign }] = [transformersModel(await smolInstructOnnx()), await pilot()];
  const jobs = [
    ...ARMS.map(({ kind, rate }) => async (prompt: string, seed: number) => {
      const options = await steeringFor(KINDS[kind], RATES[rate], await rewardFor(prompt, sign));
      return generate(model, chatFor(prompt), { ...options, seed });
    }),
    ...BEST_OF.map((n) => async (prompt: string, seed: number) => {
      const sample = (own: number) => generate(model, chatFor(prompt), { ...COMMON, seed: own });
      return n === 1 ? sample(seed) : bestOfN(n, sample, await rewardFor(prompt, sign), { seed });
    }),
  ];
  await jobs[0](TIMED[0], 0);
  const times = jobs.map((): number[] => []);
  for (const [seed, prompt] of TIMED.entries()) {
    for (const [i, job] of jobs.entries()) {
      const start = process.cpuUsage();
      await job(prompt, seed);
      const { user, system } = process.cpuUsage(start);
      times[i].push((user + system) / 1000);
    }
  }
  return times.map(mean);
}
