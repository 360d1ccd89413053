import { median } from './statistics.js';

/** One side of a comparison. It does the work once, and says how long the part that counts took. */
export type Contender<Answer> = () => Promise<Timed<Answer>> | Timed<Answer>;

export interface Timed<Answer> {
  readonly ms: number;
  readonly answer: Answer;
}

/** Makes a contender of a function whose whole call counts. */
export function timed<Answer>(work: () => Answer): Contender<Answer> {
  return () => {
    const start = performance.now();
    const answer = work();
    return { ms: performance.now() - start, answer };
  };
}

/**
 * Runs the contenders in turn, round after round, so that a slow spell of the machine hits them all.
 * Gives each one's median time and last answer. The `warmUps` first rounds do not count.
 */
export async function interleave<const Answers extends readonly unknown[]>(
  contenders: { readonly [I in keyof Answers]: Contender<Answers[I]> },
  { rounds, warmUps }: { rounds: number; warmUps: number },
): Promise<{ [I in keyof Answers]: Timed<Answers[I]> }> {
  const runs: Timed<unknown>[][] = contenders.map(() => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [i, contender] of contenders.entries()) {
      const run = await contender();
      if (round >= 0) runs[i].push(run);
    }
  }
  const medians = runs.map((own) => ({ ms: median(own.map(({ ms }) => ms)), answer: own[rounds - 1].answer }));
  return medians as { [I in keyof Answers]: Timed<Answers[I]> };
}
