// Dynamic batching with prefix sharing, over key/value caches. One forward pass for each batch of equally long texts.

import { TheoremkitError } from '@theoremkit/core';
import { groupBy } from '@theoremkit/core/internal/numeric';
import { nextTurn } from '@theoremkit/core/internal/work';
import { commonPrefixLength } from '../context.js';
import { blockOf, type CacheRow, release, retain, stack } from './cache.js';
import type { Forward, TensorClass } from './runtime.js';

/** One decoder's text: the part that is in the cache, and the tokens that are not yet. */
export interface Sequence {
  cache: CacheRow | null;
  cachedLength: number;
  pending: number[];
  /** For the token after the cached ones. */
  logits: Float32Array | null;
}

interface Request {
  readonly text: Sequence;
  resolve(): void;
  reject(error: unknown): void;
}

/** Runs the model for the decoders that wait at the same time, in as few passes as their lengths allow. */
export class Batcher {
  readonly #forward: Forward;
  readonly #Tensor: TensorClass;
  readonly #batchSize: number;
  #queue: Request[] = [];
  #isDraining = false;
  #openTexts = 0;

  constructor(forward: Forward, Tensor: TensorClass, batchSize: number) {
    this.#forward = forward;
    this.#Tensor = Tensor;
    this.#batchSize = batchSize;
  }

  open(tokens: readonly number[]): Sequence {
    this.#openTexts++;
    return { cache: null, cachedLength: 0, pending: [...tokens], logits: null };
  }

  /** The text must not be waiting in {@link catchUp}. */
  close(text: Sequence): void {
    this.#openTexts--;
    if (text.cache) release(text.cache.block);
    text.cache = text.logits = null;
  }

  /** Resolves once the pending tokens are in the cache. */
  catchUp(text: Sequence): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ text, resolve, reject });
      if (!this.#isDraining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    while (this.#queue.length > 0) {
      // Others may be about to ask. They get one turn, so that a slow value model holds up only its own text.
      if (this.#queue.length < this.#openTexts) await nextTurn();
      const requests = this.#queue;
      this.#queue = [];
      // Without padding, which not every graph can mask, the rows of a pass must be equally long.
      for (const alike of groupBy(requests, ({ text }) => `${text.cachedLength} ${text.pending.length}`)) {
        for (let from = 0; from < alike.length; from += this.#batchSize) {
          await this.#serve(alike.slice(from, from + this.#batchSize));
        }
      }
    }
    this.#isDraining = false;
  }

  async #serve(requests: readonly Request[]): Promise<void> {
    const texts = requests.map(({ text }) => text);
    try {
      const { cache, pending } = texts[0];
      // Rollouts from one junction differ only in their last token, so what comes before it is computed once.
      const shared = Math.min(
        ...texts.map((text) => (isSameRow(text.cache, cache) ? commonPrefixLength(text.pending, pending) : 0)),
      );
      if (shared > 1 && shared < pending.length) await this.#advance(texts, shared);
      await this.#advance(texts, texts[0].pending.length);
      for (const { resolve } of requests) resolve();
    } catch (error) {
      for (const { reject } of requests) reject(error);
    }
  }

  /** One pass over the next `count` pending tokens of each text. Equal texts share a row. */
  async #advance(texts: readonly Sequence[], count: number): Promise<void> {
    const blocks = [...new Set(texts.map(({ cache }) => cache?.block))];
    const keyOf = ({ cache, pending }: Sequence): string =>
      `${blocks.indexOf(cache?.block)} ${cache?.row} ${pending.slice(0, count)}`;
    const rows = groupBy(texts, keyOf).sort(([a], [b]) => (a.cache?.row ?? 0) - (b.cache?.row ?? 0));
    const leaders = rows.map(([text]) => text);
    const length = leaders[0].cachedLength + count;

    const Tensor = this.#Tensor;
    const tokens = leaders.flatMap(({ pending }) => pending.slice(0, count));
    const caches = leaders.flatMap(({ cache }) => cache ?? []);
    const outputs = await this.#forward({
      input_ids: new Tensor('int64', BigInt64Array.from(tokens, BigInt), [rows.length, count]),
      attention_mask: new Tensor('int64', new BigInt64Array(rows.length * length).fill(1n), [rows.length, length]),
      num_logits_to_keep: new Tensor('int64', BigInt64Array.of(1n), []),
      past_key_values: caches.length > 0 ? stack(caches, Tensor) : null,
    });

    const block = blockOf(outputs, rows.length);
    if (outputs.logits?.dims.length !== 3 || Object.keys(block.tensors).length === 0) {
      throw new TheoremkitError(
        'INVALID_DATA',
        'The model must give next-token logits and a key/value cache. Load it with AutoModelForCausalLM, from an export for the task text-generation-with-past.',
      );
    }
    const [, positions, vocabulary] = outputs.logits.dims;
    const logits = outputs.logits.to('float32').data as unknown as Float32Array;
    for (const [row, equals] of rows.entries()) {
      const end = (row + 1) * positions * vocabulary;
      for (const text of equals) {
        retain(block);
        if (text.cache) release(text.cache.block);
        text.cache = { block, row };
        text.cachedLength = length;
        text.pending = text.pending.slice(count);
        text.logits = logits.subarray(end - vocabulary, end);
      }
    }
  }
}

function isSameRow(a: CacheRow | null, b: CacheRow | null): boolean {
  return a?.block === b?.block && a?.row === b?.row;
}
