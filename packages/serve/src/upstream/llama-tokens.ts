// llama.cpp streams nothing for a token that ends inside a character. The next chunk has the text of all those tokens,
// their number, and the id of the last. If the vocabulary spells that text in only one such way, that is what the model
// wrote, and the missing log-probabilities can be looked up. Tokenizing the text anew would only be a guess.
import type { ServerOptions } from '@theoremkit/core';
import { askLlama } from './llama-prompt.js';
import type { Sample, Sampled } from './sampler.js';

/** A token, with one Latin-1 character for each of its bytes. */
interface Piece {
  readonly id: number;
  readonly bytes: string;
}

type Listed = Sampled & { id: number; bytes: number[] };

/** The likeliest next tokens, up to `count` of them. */
export type Lister = (prompt: readonly number[], count: number) => Promise<Listed[]>;

/** The ids of the tokens that have a byte beyond ASCII, by their bytes. */
export type Vocabulary = Map<string, number[]>;

const EVERY_TOKEN = 2 ** 20;
// Listing a whole vocabulary takes the server about half a second.
const LIST_SIZES = [32, 2048, EVERY_TOKEN];
const LONGEST_TOKEN = 64;

const spell = (bytes: ArrayLike<number>): string => Buffer.from(bytes as Uint8Array).toString('latin1');
const isContinuation = (byte: string | undefined): boolean => byte !== undefined && byte >= '\x80' && byte < '\xc0';

export function llamaLister(root: ServerOptions, model: unknown, signal: AbortSignal): Lister {
  return async (prompt, count) => {
    // The bias keeps the server's own choice a whole character. The log-probabilities are taken before it.
    const body = { model, prompt, n_predict: 1, n_probs: count, temperature: 0, logit_bias: { a: 100 } };
    const { completion_probabilities: steps } = await askLlama(root, 'completion', body, signal);
    return Object(steps)[0]?.top_logprobs ?? [];
  };
}

export async function readVocabulary(list: Lister, prompt: readonly number[]): Promise<Vocabulary> {
  const vocabulary: Vocabulary = new Map();
  for (const { id, bytes } of await list(prompt, EVERY_TOKEN)) {
    if (bytes.some((byte) => byte >= 0x80)) vocabulary.set(spell(bytes), [...(vocabulary.get(spell(bytes)) ?? []), id]);
  }
  return vocabulary;
}

/** The one way to write `text` in `count` tokens that end inside a character, and then `lastId`. */
export function onlySpelling(text: string, count: number, lastId: number, vocabulary: Vocabulary): Piece[] | null {
  const bytes = spell(Buffer.from(text));
  const known = new Map<string, Piece[][]>();
  /** Up to two ways, as a second is enough to give up. */
  const waysFrom = (start: number, left: number): Piece[][] => {
    if (left === 0) return vocabulary.get(bytes.slice(start))?.includes(lastId) ? [[]] : [];
    const key = `${start} ${left}`;
    if (known.has(key)) return known.get(key) as Piece[][];
    const ways: Piece[][] = [];
    for (let end = start + 1; end < Math.min(bytes.length, start + LONGEST_TOKEN); end++) {
      const piece = bytes.slice(start, end);
      for (const id of isContinuation(bytes[end]) ? (vocabulary.get(piece) ?? []) : []) {
        for (const rest of waysFrom(end, left - 1)) ways.push([{ id, bytes: piece }, ...rest]);
      }
    }
    known.set(key, ways.slice(0, 2));
    return ways.slice(0, 2);
  };
  const ways = waysFrom(0, count);
  return ways.length === 1 ? ways[0] : null;
}

async function logprobOf(list: Lister, prompt: readonly number[], { id, bytes }: Piece): Promise<number | undefined> {
  for (const size of LIST_SIZES) {
    const found = (await list(prompt, size)).find((entry) => entry.id === id);
    // Other bytes mean that the vocabulary was another model's.
    if (found) return spell(found.bytes) === bytes ? found.logprob : undefined;
  }
  return undefined;
}

/** All the ids and log-probabilities of a sample that has gaps, or the reason why they cannot be had. */
export async function fillGaps(
  { rawLogprobs, positions, tokens }: Sample,
  promptIds: readonly number[],
  list: Lister,
  vocabulary: () => Promise<Vocabulary>,
): Promise<{ ids: number[]; logprobs: number[] } | string> {
  const streamed = (rawLogprobs?.content ?? []) as Listed[];
  if (positions.at(-1) !== tokens)
    return 'The answer was cut off inside a character, whose tokens llama.cpp withholds.';
  const unknown = 'llama.cpp withholds tokens that end inside a character, and these could not be deduced for certain.';
  const [ids, logprobs]: number[][] = [[], []];
  for (const [i, { id, token, logprob }] of streamed.entries()) {
    const missing = positions[i] - 1 - ids.length;
    if (missing !== 0) {
      // After text that was held back, as the possible start of a `stop`, the chunk's text is not the gap's alone.
      const isReadable = missing > 0 && streamed[i - 1]?.token !== '';
      const pieces = isReadable && onlySpelling(token, missing, id, await vocabulary());
      if (!pieces) return unknown;
      for (const piece of pieces) {
        const found = await logprobOf(list, [...promptIds, ...ids], piece);
        if (typeof found !== 'number') return unknown;
        ids.push(piece.id);
        logprobs.push(found);
      }
    }
    ids.push(id);
    logprobs.push(logprob);
  }
  return { ids, logprobs };
}
