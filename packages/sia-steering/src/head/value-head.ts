import { dot, TheoremkitError } from '@theoremkit/core';
import { freeze } from '@theoremkit/core/internal/model';
import { checkOptions, rule } from '@theoremkit/core/internal/options';
import { plural, quote } from '@theoremkit/core/internal/text';
import { checkPrompt, PROMPT_RULE, type Prompt, promptFields } from '../prompt.js';
import type { TextContext, ValueModel } from '../value/scores.js';
import { type CustomFeatures, extractVectors, FEATURES_RULE, resolveFeatures } from './features.js';
import { NgramScorer } from './ngram-scorer.js';
import { readStoredHead, type StoredValueHead } from './stored-head.js';

/** θ · φ for each text. `shared` is how they are expected to start. */
type Scorer = (texts: readonly string[], shared: string, context: TextContext) => Promise<number[]>;

/** A linear estimate of the reward that an unfinished response will earn. It reads text, so it suits any tokenizer. */
export class ValueHead {
  /** For the `value` option of `generate` and `stream`. */
  readonly value: ValueModel = ({ texts, text, prompt, signal, vetoOnly }) =>
    // A head never vetoes, so it need not read the text between junctions.
    vetoOnly ? texts.map(() => 0) : this.#estimate(texts, text, { prompt, signal });
  readonly #stored: StoredValueHead;
  readonly #score: Scorer;

  private constructor(stored: StoredValueHead, custom: CustomFeatures | undefined) {
    freeze(stored);
    this.#stored = stored;
    this.#score = scorerFor(stored, custom);
  }

  /**
   * Loads what `toJSON` gave, as an object or as text. A head on custom features needs them again.
   * @throws TheoremkitError if it is damaged, of a newer version, or was trained on other features.
   */
  static fromJSON(stored: unknown, options: { features?: CustomFeatures } = {}): ValueHead {
    checkOptions(options, { features: FEATURES_RULE });
    if (options.features) resolveFeatures(options.features);
    return new ValueHead(readStoredHead(stored), options.features);
  }

  /** The estimate for each of these responses, finished or not. */
  async predict(
    texts: readonly string[],
    context: { prompt?: Prompt; messages?: TextContext['messages']; signal?: AbortSignal } = {},
  ): Promise<number[]> {
    checkOptions(context, { prompt: PROMPT_RULE, messages: PROMPT_RULE, signal: rule.signal });
    if (!rule.texts.accepts(texts)) {
      throw new TheoremkitError('INVALID_DATA', `predict needs an array of strings, got ${quote(texts)}.`);
    }
    const { prompt = '', signal } = context;
    checkPrompt(prompt);
    return this.#estimate(texts, '', { prompt: promptFields(prompt).prompt, signal });
  }

  toJSON(): StoredValueHead {
    return this.#stored;
  }

  toString(): string {
    const { features, weights, objective } = this.#stored;
    const source =
      features.kind === 'custom' ? quote(features.name) : `runs of up to ${plural(features.order, 'word')}`;
    return `A value head with ${plural(weights.length, 'weight')} on ${source}, fitted by the ${objective} objective`;
  }

  async #estimate(texts: readonly string[], shared: string, context: TextContext): Promise<number[]> {
    return (await this.#score(texts, shared, context)).map((score) => this.#stored.intercept + score);
  }
}

function scorerFor({ features, indices = [], weights }: StoredValueHead, custom: CustomFeatures | undefined): Scorer {
  if (features.kind === 'ngrams') {
    if (custom) throw new TheoremkitError('INVALID_OPTION', 'This head was trained on n-grams. Leave `features` out.');
    const scorer = new NgramScorer(features, new Map(indices.map((index, i) => [index, weights[i]])));
    return async (texts, shared, { prompt }) => scorer.score(prompt, texts, shared);
  }
  if (custom?.name !== features.name) {
    throw new TheoremkitError(
      'INVALID_OPTION',
      `This head was trained on the features ${quote(features.name)}. Pass them as \`features\`${custom ? `, not ${quote(custom.name)}` : ''}.`,
    );
  }
  const theta = Float64Array.from(weights);
  return async (texts, _, context) =>
    (await extractVectors(custom, texts, context, theta.length)).map((vector) => dot(theta, vector));
}
