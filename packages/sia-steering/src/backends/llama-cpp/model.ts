import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, rule } from '@theoremkit/core/internal/options';
import type { Candidate, Decoder, LanguageModel } from '../../language-model.js';
import { chatPieces } from '../chat.js';
import { checkContextLength, commonPrefixLength, promptStart } from '../context.js';
import { SequencePool } from './pool.js';
import type { JinjaTemplate, LlamaCppContext, LlamaCppSequence } from './runtime.js';
import { sampleInTurn } from './sample-in-turn.js';
import { ggufTemplate } from './template.js';

export interface LlamaCppOptions {
  /** For chats: `import { Template } from '@huggingface/jinja'`, which node-llama-cpp installs. */
  Template?: JinjaTemplate;
}

/**
 * Makes a GGUF model in node-llama-cpp steerable. Runs that are under way at once are batched, up to the context's
 * number of `sequences`, and any more recompute and take turns. Special tokens that a plain-text prompt spells out
 * count as such. The text is llama.cpp's, which for some vocabularies drops a space before punctuation.
 * @example const model = llamaCppModel(await (await llama.loadModel({ modelPath })).createContext({ sequences: 4 }));
 */
export function llamaCppModel(context: LlamaCppContext, options: LlamaCppOptions = {}): LanguageModel {
  checkOptions(options, { Template: rule.callback });
  if (typeof context?.getSequence !== 'function') {
    throw new TheoremkitError('INVALID_DATA', 'llamaCppModel needs a context, as from `await model.createContext()`.');
  }
  const { model } = context;
  sampleInTurn(context);
  const pool = new SequencePool(context);

  function open(pieces: readonly string[]): Decoder {
    const { bos, shouldPrependBosToken } = model.tokens;
    const opening = shouldPrependBosToken && bos !== null ? [bos] : [];
    const promptTokens = promptStart([...opening, ...pieces.flatMap((piece) => model.tokenize(piece, true))], bos);
    const tokens = [...promptTokens];
    let step: Promise<Candidate[]> | undefined;
    const decoder: Decoder = {
      promptTokens,
      async top(k) {
        // The runtime keeps one place free, and past that it would silently forget the start of the text.
        checkContextLength(tokens.length, context.contextSize - 1);
        step = pool.use(decoder, (sequence) => evaluate(sequence, tokens, k));
        return step;
      },
      async push(token) {
        tokens.push(token);
      },
      async dispose() {
        await step?.catch(() => {});
        await pool.release(decoder);
      },
    };
    return decoder;
  }

  return {
    start: async (prompt) => open([prompt]),
    startChat: async (messages) => open(await chatPieces(messages, ggufTemplate(model, options.Template))),
    decode: (tokens) => model.detokenize(tokens),
    isEos: (token) => model.isEogToken(token),
  };
}

/** Brings `sequence` to `tokens`, and gives the `k` likeliest next ones. */
async function evaluate(sequence: LlamaCppSequence, tokens: readonly number[], k: number): Promise<Candidate[]> {
  const held = sequence.contextTokens;
  const last = tokens.length - 1;
  const kept = Math.min(commonPrefixLength(held, tokens), last);
  if (kept < held.length) await sequence.eraseContextTokenRanges([{ start: kept, end: held.length }]);
  // Each of these must be given: the defaults cut the distribution short, and the whole of it is slow to fetch.
  const options = { temperature: 1, topK: k, topP: 1, minP: 0 };
  const outputs = await sequence.controlledEvaluate([
    ...tokens.slice(kept, last),
    [tokens[last], { generateNext: { probabilities: true, options } }],
  ]);
  const probabilities = outputs.at(-1)?.next.probabilities ?? [];
  return Array.from(probabilities, ([token, probability]) => ({ token, logprob: Math.log(probability) }));
}
