// @huggingface/transformers, set to load the ONNX exports of `npm run models` by name.
import { AutoModelForSequenceClassification, AutoTokenizer, env } from '@huggingface/transformers';
import { MODELS, prepareModel } from './prepare.js';

export * from '@huggingface/transformers';

env.allowRemoteModels = false;
env.localModelPath = MODELS;

/**
 * The SST-2 classifier, as a function from texts to their margins: the logit of positive minus that of negative.
 * @param {{ dtype?: 'fp32' | 'q8', threads?: number }} [options]
 * @returns {Promise<(texts: readonly string[]) => Promise<number[]>>}
 */
export async function loadSentiment({ dtype = 'fp32', threads } = {}) {
  prepareModel('sst2');
  const tokenizer = await AutoTokenizer.from_pretrained('sst2');
  const session_options = threads ? { intraOpNumThreads: threads } : {};
  const model = await AutoModelForSequenceClassification.from_pretrained('sst2', { dtype, session_options });
  return async (texts) => {
    const { logits } = await model(tokenizer([...texts], { padding: true, truncation: true }));
    return texts.map((_, i) => logits.data[2 * i + 1] - logits.data[2 * i]);
  };
}
