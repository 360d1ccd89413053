import { expect } from 'vitest';

export const refusal = (code, message) =>
  expect.objectContaining({ name: 'TheoremkitError', code, message: expect.stringMatching(message) });

/** Lets every promise that can settle do so. */
export async function flush() {
  for (let i = 0; i < 20; i++) await null;
}

/** A rollout that ends when the test says so, and ignores its signal. */
export function byHand() {
  const rollouts = [];
  const run = (context) => new Promise((resolve, reject) => rollouts.push({ ...context, resolve, reject }));
  async function finish(...indices) {
    for (const index of indices) rollouts[index].resolve(`answer ${index}`);
    await flush();
  }
  const aborted = () => rollouts.flatMap(({ signal }, index) => (signal.aborted ? [index] : []));
  return { run, rollouts, finish, aborted };
}

export const indicesOf = (kept) => kept.map(({ index }) => index);
