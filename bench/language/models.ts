import type { LanguageModel, Reward } from '@theoremkit/sia-steering';
import { llamaCppModel } from '@theoremkit/sia-steering/llama-cpp';
import { transformersModel } from '@theoremkit/sia-steering/transformers';
import { loadLlamaContext } from 'theoremkit-e2e/models/llama-cpp.js';
import { prepareModel } from 'theoremkit-e2e/models/prepare.js';
import {
  AutoModelForCausalLM,
  AutoModelForSequenceClassification,
  AutoTokenizer,
  loadSentiment,
} from 'theoremkit-e2e/models/transformers.js';

export const NEW_TOKENS = 24;
const ONE_THREAD = { intraOpNumThreads: 1 };

export function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}

function causalModel(name: string) {
  return once(async () => {
    prepareModel(name);
    return {
      tokenizer: await AutoTokenizer.from_pretrained(name),
      model: await AutoModelForCausalLM.from_pretrained(name, { dtype: 'fp32', session_options: ONE_THREAD }),
    };
  });
}

export const distilgpt2 = causalModel('distilgpt2');
/** In 32 bits. Large batches cost a third of what they do in llama.cpp. */
export const smolInstructOnnx = causalModel('smollm2-instruct');

/** With true log-probabilities, from which perplexity comes. */
export const measuredModel = once(async () =>
  transformersModel(await distilgpt2(), { normalize: true, batchSize: 16 }),
);

export const smolContext = once(() => loadLlamaContext('smollm2.gguf', { sequences: 8 }));
export const smolModel = once(async () => llamaCppModel(await smolContext()));
export const smolInstructModel = once<LanguageModel>(async () =>
  llamaCppModel(await loadLlamaContext('smollm2-instruct.gguf', { sequences: 8 })),
);

function classifier(dtype: 'fp32' | 'q8'): () => Promise<Reward> {
  return once(async () => {
    const margins = await loadSentiment({ dtype, threads: 1 });
    return (texts, { prompt }) => margins(texts.map((text) => prompt + text));
  });
}

/** The reward that is published. */
export const fullClassifier = classifier('fp32');
/** What every arm steers or chooses by: the same model in 8 bits, at under half the cost. */
export const quickClassifier = classifier('q8');

/** A judge that no arm has seen: the chance that BART finds "This text is positive." entailed, not contradicted. */
export const secondJudge = once(async () => {
  prepareModel('bart-large-mnli');
  const tokenizer = await AutoTokenizer.from_pretrained('bart-large-mnli');
  const model = await AutoModelForSequenceClassification.from_pretrained('bart-large-mnli', {
    dtype: 'fp32',
    session_options: ONE_THREAD,
  });
  const { label2id } = model.config as unknown as { label2id: Record<string, number> };
  return async (text: string): Promise<number> => {
    const { logits } = await model(tokenizer(text, { text_pair: 'This text is positive.' }));
    return 1 / (1 + Math.exp(logits.data[label2id.contradiction] - logits.data[label2id.entailment]));
  };
});
