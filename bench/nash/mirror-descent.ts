import { nashMirrorDescent } from '@theoremkit/nash-inference';
import { type Result, result } from '../result.js';
import { mean } from '../statistics.js';
import { gameOf } from './games.js';

const [SIZE, GAMES, ITERATIONS] = [64, 20, 1000];

/** The gap at each β beside the bound, which is proved only from β = 1. */
export async function* betaSweep(): AsyncGenerator<Result> {
  for (const family of ['near-transitive', 'random'] as const) {
    const games = Array.from({ length: GAMES }, (_, seed) => gameOf(family, SIZE, seed));
    for (const beta of [0.03125, 0.125, 0.25, 0.5, 1, 2, 4]) {
      const gaps = games.map((game) => nashMirrorDescent(game, { beta, tolerance: 0, maxIterations: ITERATIONS }).gap);
      const bound = (2 * (beta * Math.log(SIZE) + 0.5)) / ITERATIONS;
      yield result({
        case: `${family}, β = ${beta}, largest gap`,
        peer: 'the bound',
        ratio: bound / Math.max(...gaps),
        target: beta >= 1 ? 1 : null,
        detail: `mean gap ${mean(gaps).toPrecision(2)} after ${ITERATIONS} iterations`,
      });
    }
  }
}
