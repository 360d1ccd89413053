import type { LlamaCppContext } from './runtime.js';

interface Addon {
  sampleToken(...args: unknown[]): Promise<unknown>;
}

/**
 * node-llama-cpp 3.21 samples the sequences of a batch on several threads at once. But llama.cpp puts a batch's logits
 * back in order when they are first read, without a lock, so two readers can swap rows between sequences. No public
 * option prevents that short of giving up batches, so the context's private addon is made to sample one at a time.
 */
export function sampleInTurn(context: LlamaCppContext): void {
  const addon = (context as { _ctx?: Addon })._ctx;
  if (!addon || Object.hasOwn(addon, 'sampleToken')) return;
  const sample = addon.sampleToken.bind(addon);
  let last: Promise<unknown> = Promise.resolve();
  const value: Addon['sampleToken'] = (...args) => {
    const sampled = last.then(() => sample(...args));
    last = sampled.catch(() => {});
    return sampled;
  };
  Object.defineProperty(addon, 'sampleToken', { value });
}
