import { sum } from '@theoremkit/core/internal/numeric';
import { inParallel } from '@theoremkit/core/internal/work';
import { formatMs, type Result, result } from '../result.js';
import { CHAT, chat, type Rig } from './rig.js';

const AT_ONCE = 200;
const [WARM_UP, REQUESTS] = [2000, 10_000];
/** 10,000 requests that each leaked 300 bytes would miss this. */
const MOST_GROWTH_MB = 3;

export async function* concurrentRaces({ proxy, memory }: Rig): AsyncGenerator<Result> {
  const body = { ...CHAT, max_tokens: 10, token_ms: 200, n: 8, race: { k: 4 } };
  const start = performance.now();
  const outcomes = await Promise.allSettled(
    Array.from({ length: AT_ONCE }, async (_, seed) => JSON.parse(await chat(proxy, { ...body, seed }))),
  );
  const ms = performance.now() - start;
  const isSound = (choices: { weight: number; token_ids: unknown }[]): boolean =>
    sum(choices.map(({ weight }) => weight)) === 8 && choices.every(({ token_ids }) => token_ids);
  const sound = outcomes.filter((outcome) => outcome.status === 'fulfilled' && isSound(outcome.value.choices)).length;
  yield result({
    case: 'races for 4 of 8, sent at once, that came back whole',
    peer: `all ${AT_ONCE}`,
    ratio: sound / AT_ONCE,
    target: 1,
    detail: `${sound} in ${formatMs(ms)}, with ${(await memory()).resident.toFixed(0)} MB resident afterwards`,
  });
}

export async function* memoryGrowth({ proxy, memory }: Rig): AsyncGenerator<Result> {
  const plain = { ...CHAT, max_tokens: 4 };
  const raced = { ...plain, token_ms: 1, n: 4, race: { k: 1 } };
  const send = async (i: number): Promise<void> => {
    const stream = i % 2 === 0;
    if (i % 5 === 0) await chat(proxy, { ...raced, stream });
    else if (i % 5 > 1) await chat(proxy, { ...plain, stream });
    else await chat(proxy, { ...plain, race: {} }).catch(() => {});
  };
  await inParallel(WARM_UP, send, { concurrency: 8 });
  const before = await memory();
  await inParallel(REQUESTS, send, { concurrency: 8 });
  const after = await memory();
  const change = (name: 'live' | 'resident'): string => `${before[name].toFixed(1)} to ${after[name].toFixed(1)} MB`;
  yield result({
    case: 'memory in use after 10,000 requests',
    peer: `${MOST_GROWTH_MB} MB more than before`,
    ratio: (before.live + MOST_GROWTH_MB) / after.live,
    target: 1,
    detail: `${change('live')} in use, and ${change('resident')} resident`,
  });
}
