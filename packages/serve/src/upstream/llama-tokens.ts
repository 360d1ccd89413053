// llama.cpp streams nothing for a token that ends inside a character. The next chunk has the bytes of all those tokens,
// their number, and the id of the last. Mostly the vocabulary spells those bytes in only one such way, and the missing
// log-probabilities can be looked up. Tokenizing the text anew would miss every spelling but the usual one.
import type { ServerOptions } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import type { Json } from '../http/body.js';
import { askLlama } from './llama-prompt.js';
import type { Sampled } from './sampler.js';

export type Listed = Sampled & { readonly id: number; readonly bytes: readonly number[] };

/** A token that was streamed. Its `bytes` start with those of the tokens withheld before it. */
export interface Streamed {
  readonly token: Listed;
  /** The count of the tokens so far. */
  readonly position: number;
}

/** The likeliest next tokens, up to `count` of them. */
export type Lister = (prompt: readonly number[], count: number) => Promise<Listed[]>;

/** The ids of the tokens, by their bytes, with one Latin-1 character for each. */
export type Vocabulary = Map<string, number[]>;

interface Piece {
  readonly id: number;
  readonly bytes: string;
}

type Scored = Pick<Listed, 'id' | 'logprob'>;

const EVERY_TOKEN = 2 ** 20;
// Listing a whole vocabulary takes the server about half a second.
const LIST_SIZES = [32, 2048, EVERY_TOKEN];
const LONGEST_TOKEN = 64;
const MOST_SPELLINGS = 16;
/** In nats: about how much a log-probability of an 8-bit model changes from one batch to another. */
const NOISE = 0.05;

const spell = (bytes: readonly number[]): string => Buffer.from(bytes).toString('latin1');
/** llama.cpp's test: too few bytes follow a lead byte, of whatever kind they are. */
const endsInsideCharacter = (bytes: string): boolean =>
  /(?:[\xc0-\xdf]|[\xe0-\xef].?|[\xf0-\xf7].{0,2})$/s.test(bytes.slice(-3));

export function llamaLister(root: ServerOptions, { model, lora }: Json, signal: AbortSignal): Lister {
  return async (prompt, count) => {
    // The bias keeps the server's own choice a whole character. The log-probabilities are taken before it.
    const body = { model, lora, prompt, n_predict: 1, n_probs: count, temperature: 0, logit_bias: { a: 100 } };
    const { completion_probabilities: steps } = await askLlama(root, 'completion', body, signal);
    return Object(steps)[0]?.top_logprobs ?? [];
  };
}

export async function readVocabulary(list: Lister, prompt: readonly number[]): Promise<Vocabulary> {
  const vocabulary: Vocabulary = new Map();
  for (const { id, bytes } of await list(prompt, EVERY_TOKEN)) {
    const spelt = spell(bytes);
    vocabulary.set(spelt, [...(vocabulary.get(spelt) ?? []), id]);
  }
  return vocabulary;
}

/** The ways to write the bytes of `last` in `count` tokens that end inside a character, and then its own. */
function spellingsOf(last: Listed, count: number, vocabulary: Vocabulary): Piece[][] {
  const bytes = spell(last.bytes);
  const known = new Map<string, Piece[][]>();
  const waysFrom = (start: number, left: number): Piece[][] => {
    if (left === 0) return vocabulary.get(bytes.slice(start))?.includes(last.id) ? [[]] : [];
    const key = `${start} ${left}`;
    if (known.has(key)) return known.get(key) as Piece[][];
    const ways: Piece[][] = [];
    for (let end = start + 1; end < Math.min(bytes.length, start + LONGEST_TOKEN); end++) {
      const piece = bytes.slice(start, end);
      for (const id of endsInsideCharacter(bytes.slice(0, end)) ? (vocabulary.get(piece) ?? []) : []) {
        for (const rest of waysFrom(end, left - 1)) ways.push([{ id, bytes: piece }, ...rest]);
      }
    }
    ways.splice(MOST_SPELLINGS + 1);
    known.set(key, ways);
    return ways;
  };
  return waysFrom(0, count);
}

/**
 * The tokens that were withheld before `last`. Of several spellings it takes the most probable a posteriori: only after
 * the true one has `last` the log-probability with which it was streamed. The search is best-first, since the other
 * spellings mostly have rare tokens, which cost the longest lists.
 */
async function likeliestOf(
  spellings: readonly Piece[][],
  last: Listed,
  list: (after: readonly Scored[], count: number) => Promise<Listed[]>,
): Promise<Scored[] | null> {
  if (spellings.length === 0 || spellings.length > MOST_SPELLINGS) return null;
  const count = spellings[0].length;
  // `bound` is the most that the logarithm of its posterior can still be.
  const open = spellings.map((pieces) => ({ pieces, scored: [] as Scored[], misses: 0, bound: 0 }));
  for (;;) {
    const best = open.reduce((one, other) => (other.bound > one.bound ? other : one));
    const { pieces, scored } = best;
    if (scored.length === (open.length > 1 ? count + 1 : count)) return scored.slice(0, count);
    if (best.misses === LIST_SIZES.length) return null;
    const piece: Piece | undefined = pieces[scored.length];
    const listed = await list(scored, LIST_SIZES[best.misses]);
    const found = listed.find(({ id }) => id === (piece ?? last).id);
    // Other bytes mean that the vocabulary was another model's.
    if (found && piece && spell(found.bytes) !== piece.bytes) return null;
    const logprob = (found ?? listed.at(-1))?.logprob ?? -Infinity;
    const misfit = found && !piece ? Math.abs(logprob - last.logprob) / NOISE : 0;
    best.bound = sum(scored.map((token) => token.logprob)) + logprob - misfit;
    best.misses = found ? 0 : best.misses + 1;
    if (found) scored.push(found);
  }
}

/** The ids and log-probabilities of the first `count` tokens, or the reason why they cannot be had. */
export async function fillGaps(
  streamed: readonly Streamed[],
  count: number,
  promptIds: readonly number[],
  list: Lister,
  vocabulary: () => Promise<Vocabulary>,
): Promise<{ ids: number[]; logprobs: number[] } | string> {
  if (streamed.length === 0 || streamed[streamed.length - 1].position < count) {
    return 'llama.cpp withheld the last tokens, as it does when the model stops inside a character.';
  }
  const tokens: Scored[] = [];
  for (const { token, position } of streamed) {
    if (tokens.length >= count) break;
    const missing = position - 1 - tokens.length;
    if (missing !== 0) {
      const spellings = missing > 0 ? spellingsOf(token, missing, await vocabulary()) : [];
      const withheld = await likeliestOf(spellings, token, (after, size) =>
        list([...promptIds, ...[...tokens, ...after].map(({ id }) => id)], size),
      );
      if (!withheld) return 'llama.cpp withheld some tokens, which could not be deduced from their text.';
      tokens.push(...withheld);
    }
    tokens.push(token);
  }
  tokens.length = count;
  return { ids: tokens.map(({ id }) => id), logprobs: tokens.map(({ logprob }) => logprob) };
}
