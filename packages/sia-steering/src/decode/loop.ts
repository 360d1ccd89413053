import { createRandom } from '@theoremkit/core';
import type { LanguageModel } from '../language-model.js';
import { entropyOf, pick, steer } from '../step/distribution.js';
import { isOpen } from '../step/gates.js';
import { askForScores } from '../value/scores.js';
import type { Progress, Step } from './generation.js';
import type { Settings } from './options.js';
import { openDecoder } from './session.js';
import { TextBuffer } from './text-buffer.js';

/**
 * Sparse junction steering, a step at a time. It records its work in `progress`.
 * The response starts with the tokens in `opening`, which are not steps.
 */
export async function* decodeSteps(
  model: LanguageModel,
  prompt: string,
  settings: Settings,
  progress: Progress,
  opening: readonly number[] = [],
): AsyncGenerator<Step> {
  const { value, gate, topK, weight, temperature, maxTokens, maxJunctions, seed, signal } = settings;
  // One draw a step, from a stream that the gate cannot touch, so that runs with different gates can be paired.
  const seeded = createRandom(seed);
  const [draws, coins] = [seeded.stream('tokens'), seeded.stream('gate')];
  const tokens = [...opening];

  const decoder = await openDecoder(model, prompt, signal);
  try {
    const buffer = new TextBuffer(model, decoder.promptTokens);
    for (const token of opening) {
      buffer.push(token);
      await decoder.push(token);
    }
    for (let index = 0, junctions = 0; ; index++) {
      const top = await decoder.top(topK);
      const logits = Float64Array.from(top, ({ logprob }) => logprob);
      const entropy = entropyOf(logits);
      const previousEntropy = progress.steps.at(-1)?.entropy;
      const tokensLeft = maxTokens - index - 1;

      let pieces: string[] | undefined;
      let values: Float64Array | undefined;
      const state = { entropy, previousEntropy, index, junctions, random: coins.float };
      if (value && junctions < maxJunctions && isOpen(gate, state)) {
        junctions++;
        progress.valueCalls++;
        pieces = top.map(({ token }) => buffer.peek(token));
        const texts = pieces.map((piece) => buffer.text + piece);
        const query = { prompt, text: buffer.text, tokens: [...tokens], candidates: top, texts, tokensLeft, signal };
        values = await askForScores('The value model', () => value(query), texts, signal);
      }

      const { base, probabilities, kl } = steer(logits, values, weight, temperature);
      const { token } = top[pick(probabilities, draws.float())];
      const candidates = top.map((candidate, i) => ({
        token: candidate.token,
        logprob: candidate.logprob,
        base: base[i],
        probability: probabilities[i],
        text: pieces?.[i] ?? null,
        value: values?.[i] ?? null,
      }));
      const step = { index, token, text: buffer.push(token), entropy, steered: values !== undefined, kl, candidates };
      tokens.push(token);
      progress.steps.push(step);
      progress.endsInsideCharacter = buffer.isHolding;
      progress.finishReason = model.isEos(token) ? 'eos' : tokensLeft === 0 ? 'maxTokens' : null;
      yield step;
      if (progress.finishReason) return;
      await decoder.push(token);
    }
  } finally {
    await decoder.dispose();
  }
}
