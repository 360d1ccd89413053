// Judges and rewards that the operator supplies, as functions or addresses.
import { TheoremkitError } from '@theoremkit/core';
import { postJson } from '@theoremkit/core/internal/http';
import { abortable, cancellingOnFailure, reasonOf } from '@theoremkit/core/internal/work';
import type { Judge } from '@theoremkit/nash-inference';
import type { Reward } from '@theoremkit/sia-steering';
import { timedOut } from '../http/api-error.js';
import type { Json } from '../http/body.js';
import { directFetch } from '../upstream/upstream.js';

/** Ends a call that takes too long, even one that ignores its signal. */
export function withinTime<Value>(
  subject: string,
  timeoutMs: number,
  outer: AbortSignal | undefined,
  call: (signal: AbortSignal) => Value | PromiseLike<Value>,
): Promise<Value> {
  return cancellingOnFailure(outer, (signal) => {
    let timer: NodeJS.Timeout;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(timedOut(subject, timeoutMs)), timeoutMs);
    });
    const called = (async () => call(signal))();
    return abortable(Promise.race([called, late]), signal).finally(() => clearTimeout(timer));
  });
}

/** Posts to the address as it is, without the upstream's key, and gives the reply's `field`. */
async function askEndpoint(address: string, body: Json, field: string, signal: AbortSignal): Promise<unknown> {
  const server = {
    baseURL: address,
    timeoutMs: 2 ** 31 - 1,
    fetch: ((_, init) => directFetch(address, init)) as typeof fetch,
  };
  let reply: unknown;
  try {
    reply = await (await postJson(server, '', body, signal)).json();
  } catch (error) {
    // Its status must not pass for the upstream's, or blame the client.
    throw new TheoremkitError('CALLBACK_FAILED', `The endpoint for ${field} failed: ${reasonOf(error)}`);
  }
  if (field in Object(reply)) return Object(reply)[field];
  throw new TheoremkitError('CALLBACK_FAILED', `The endpoint must answer with a JSON object that has "${field}".`);
}

export function outsideJudge(judge: Judge<string> | string, timeoutMs: number): Judge<string> {
  return (first, second, { prompt, signal: outer }) =>
    withinTime('The judge', timeoutMs, outer, (signal) =>
      typeof judge === 'string'
        ? (askEndpoint(judge, { prompt, first, second }, 'probability', signal) as Promise<number>)
        : judge(first, second, { prompt, signal }),
    );
}

export function outsideReward(reward: Reward | string, timeoutMs: number): Reward {
  return (texts, context) =>
    withinTime('The reward', timeoutMs, context.signal, async (signal) => {
      if (typeof reward !== 'string') return reward(texts, { ...context, signal });
      const scores = await askEndpoint(reward, { ...context, signal: undefined, texts }, 'scores', signal);
      // JSON has no −∞. Nor can `null` stand for it, as that is what a NaN becomes.
      return (
        Array.isArray(scores) ? scores.map((score) => (score === 'veto' ? -Infinity : score)) : scores
      ) as number[];
    });
}
