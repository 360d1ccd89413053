import { TheoremkitError } from '@theoremkit/core';
import { logSumExp } from '@theoremkit/core/internal/numeric';
import { checkOptions, rule } from '@theoremkit/core/internal/options';
import type { Decoder, LanguageModel } from '../../language-model.js';
import { chatPieces } from '../chat.js';
import { checkContextLength, promptStart } from '../context.js';
import { Batcher } from './batcher.js';
import { forwardOf } from './positions.js';
import type { TensorClass, TransformersParts } from './runtime.js';
import { tokenizerTemplate } from './template.js';
import { topK } from './top-k.js';

export interface TransformersOptions {
  /** The most texts in one forward pass. Batches need the cache in main memory, so give 1 on a GPU. Default: 32. */
  batchSize?: number;
  /** The most tokens in a prompt and its response. Default: what the model's configuration says. */
  contextSize?: number;
  /** Makes each `logprob` a log-probability over the whole vocabulary, as perplexity needs. Default: logits. */
  normalize?: boolean;
}

interface Config {
  readonly bos_token_id?: number | null;
  readonly eos_token_id?: number | number[] | null;
  readonly max_position_embeddings?: number;
  readonly n_positions?: number;
  /** A multimodal model keeps its language model's settings here. */
  readonly text_config?: Config | null;
}

/**
 * Makes a causal model of @huggingface/transformers steerable. Runs that are under way at once, and equally long, share
 * their forward passes.
 * @example const model = transformersModel(await pipeline('text-generation', 'Xenova/distilgpt2'));
 */
export function transformersModel(parts: TransformersParts, options: TransformersOptions = {}): LanguageModel {
  checkOptions(options, { batchSize: rule.integer(1), contextSize: rule.integer(1), normalize: rule.boolean });
  if (typeof parts?.model?.forward !== 'function' || typeof parts.tokenizer?.encode !== 'function') {
    throw new TheoremkitError(
      'INVALID_DATA',
      'transformersModel needs a text-generation pipeline or { model, tokenizer }, each loaded and awaited.',
    );
  }
  const { model, tokenizer } = parts;
  const outer: Config = model.config;
  const generation: Config = model.generation_config ?? {};
  const configs = [generation, outer.text_config ?? {}, outer];
  const setting = <Key extends keyof Config>(key: Key): Config[Key] =>
    configs.map((config) => config[key]).find((value) => value !== undefined && value !== null);
  const { batchSize = 32, normalize = false } = options;
  const contextSize = options.contextSize ?? setting('max_position_embeddings') ?? setting('n_positions') ?? Infinity;
  // Without a generation config, the token that ends a chat turn may be known to the tokenizer alone.
  const endTokens = new Set(
    [generation.eos_token_id ?? [...configs, tokenizer].flatMap((source) => source.eos_token_id)].flat(),
  );
  // The runtime accepts only tensors of its own class, and this is one of the caller's copy.
  const Tensor = tokenizer('a').input_ids.constructor as TensorClass;
  const batcher = new Batcher(forwardOf(model, Tensor), Tensor, batchSize);

  function open(tokens: readonly number[]): Decoder {
    const promptTokens = promptStart(tokens, setting('bos_token_id'));
    const text = batcher.open(promptTokens);
    let pass: Promise<void> | undefined;
    return {
      promptTokens,
      async top(k, also = []) {
        checkContextLength(text.cachedLength + text.pending.length, contextSize);
        if (text.pending.length > 0) pass = batcher.catchUp(text);
        await pass;
        const logits = text.logits as Float32Array;
        const best = topK(logits, k);
        for (const [token] of also.map((next) => tokenizer.encode(next, { add_special_tokens: false }))) {
          if (token < logits.length && best.every((one) => one.token !== token))
            best.push({ token, logprob: logits[token] });
        }
        if (!normalize) return best;
        const total = logSumExp(logits);
        return best.map(({ token, logprob }) => ({ token, logprob: logprob - total }));
      },
      async push(token) {
        text.pending.push(token);
      },
      async dispose() {
        await pass?.catch(() => {});
        batcher.close(text);
      },
    };
  }

  return {
    start: async (prompt) => open(tokenizer.encode(prompt)),
    async startChat(messages) {
      // A template spells the start token itself, if its model wants one.
      const pieces = await chatPieces(messages, tokenizerTemplate(tokenizer));
      return open(pieces.flatMap((piece) => tokenizer.encode(piece, { add_special_tokens: false })));
    },
    // Tidying spaces would rewrite text that has already been streamed.
    decode: (tokens) =>
      tokens.length === 0
        ? ''
        : tokenizer.decode([...tokens], { skip_special_tokens: true, clean_up_tokenization_spaces: false }),
    isEos: (token) => endTokens.has(token),
  };
}
