import { replayRace, selectionProbability } from '@theoremkit/apr-spw';
import fc from 'fast-check';
import { expectation, overTuples, probeSets, total } from '../oracles/enumerate.js';

export const tenths = fc.integer({ min: -20, max: 20 }).map((count) => count / 10);
export const designs = (least) =>
  fc.oneof(fc.integer({ min: least, max: 3 }), fc.constantFrom({ rate: 0.4 }, { rate: 0.7 }));

const outcome = fc.record({
  p: fc.integer({ min: 1, max: 9 }),
  latency: fc.integer({ min: 1, max: 3 }),
  reward: tenths,
  score: tenths,
});

/** Two or three outcomes, whose latencies may tie and whose scores have mean 0, and a race of 3 to 5. */
export const tasks = fc
  .tuple(fc.array(outcome, { minLength: 2, maxLength: 3 }), fc.integer({ min: 3, max: 5 }), fc.nat(59))
  .map(([raw, n, draw]) => {
    const shares = raw.map((one) => ({ ...one, p: one.p / total(raw.map(({ p }) => p)) }));
    const meanScore = expectation(shares, ({ score }) => score);
    return { outcomes: shares.map((one) => ({ ...one, score: one.score - meanScore })), n, k: 1 + (draw % n) };
  });

export const cdfOf = (outcomes) => (time) =>
  Math.min(
    1,
    expectation(outcomes, ({ latency }) => Number(latency <= time)),
  );

export function alphaOf({ outcomes, n, k }, { latency }) {
  return selectionProbability([latency - 0.5, latency].map(cdfOf(outcomes)), { n, k });
}

const drawsByRace = new Map();

/** The library's own result for each set of probes, found by trying seeds, with the chance that the oracle gives it. */
export function everyDraw(latencies, options) {
  const key = JSON.stringify([latencies, options]);
  if (drawsByRace.has(key)) return drawsByRace.get(key);
  const indicesOf = ({ kept }, role) => kept.filter((one) => one.role === role).map(({ index }) => index);
  const winners = indicesOf(replayRace(latencies, options), 'winner');
  const stragglers = [...latencies.keys()].filter((index) => !winners.includes(index));
  const sets = probeSets(stragglers, options.probes);
  const found = new Map();
  for (let seed = 0; found.size < sets.length && seed < 20_000; seed++) {
    const result = replayRace(latencies, { ...options, seed });
    found.set(String(indicesOf(result, 'probe')), result);
  }
  const draws = sets.map(({ probes, p }) => ({ p, result: found.get(String(probes)) }));
  return drawsByRace.set(key, draws).get(key);
}

/** The mean of `of(result, keptRollouts)` over the draw of probes. */
export function overDraws(rollouts, options, of) {
  const latencies = rollouts.map(({ latency }) => latency);
  return expectation(everyDraw(latencies, options), ({ result }) =>
    of(
      result,
      result.kept.map(({ index }) => rollouts[index]),
    ),
  );
}

/** The same, over all races too. */
export const overRaces = ({ outcomes, n, k }, probes, of) =>
  overTuples(outcomes, n, (rollouts) => overDraws(rollouts, { k, probes }, of));

export const rewardsOf = (rollouts) => rollouts.map(({ reward }) => reward);
export const gradientOf = (advantages, rollouts, n) => total(rollouts.map(({ score }, i) => score * advantages[i])) / n;
