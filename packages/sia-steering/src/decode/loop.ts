// Sparse junction steering (Hu et al. 2026, arXiv:2602.21215): value-guided top-k decoding behind an entropy gate.
// A token costs one forward pass, and k values at a junction. The veto check, of one value elsewhere, is ours.
import { createRandom } from '@theoremkit/core';
import type { Candidate, LanguageModel } from '../language-model.js';
import { type Prompt, promptFields } from '../prompt.js';
import { entropyOf, pick, steer, withoutVetoed } from '../step/distribution.js';
import { isOpen } from '../step/gates.js';
import { penalizedLogits } from '../step/repetition.js';
import { askForScores, type ValueModel } from '../value/scores.js';
import type { Progress, Step } from './generation.js';
import type { Settings } from './options.js';
import { openDecoder } from './session.js';
import { beforeStop, stopIndex } from './stop.js';
import { TextBuffer } from './text-buffer.js';

/**
 * Decodes a step at a time, from where `progress` stands, and records its work there.
 * The response starts with the tokens in `opening`, which are not steps.
 */
export async function* decodeSteps(
  model: LanguageModel,
  prompt: Prompt,
  settings: Settings,
  progress: Progress,
  opening: readonly number[] = [],
): AsyncGenerator<Step> {
  const { value, gate, topK, weight, temperature, maxTokens, maxJunctions, checkVetoes, seed, signal } = settings;
  const { stop, repetitionPenalty } = settings;
  // One draw a step, from a stream that the gate cannot touch, so that runs with different gates can be paired.
  const seeded = createRandom(seed);
  const [draws, coins, redraws] = [seeded.stream('tokens'), seeded.stream('gate'), seeded.stream('vetoes')];
  for (const _ of progress.steps) draws.float();
  for (let i = 0; i < progress.gateDraws; i++) coins.float();
  const random = (): number => {
    progress.gateDraws++;
    return coins.float();
  };
  const tokens = [...opening, ...progress.steps.map(({ token }) => token)];
  let junctions = progress.steps.filter(({ steered }) => steered).length;

  const decoder = await openDecoder(model, prompt, signal);
  try {
    const buffer = new TextBuffer(model, decoder.promptTokens);
    for (const token of tokens) {
      buffer.push(token);
      await decoder.push(token);
    }
    for (let index = progress.steps.length; ; index++) {
      const top = await decoder.top(topK, value?.propose?.(buffer.text));
      const logits = penalizedLogits(top, tokens, repetitionPenalty);
      const entropy = entropyOf(logits);
      const previousEntropy = progress.steps.at(-1)?.entropy;
      const tokensLeft = maxTokens - index - 1;

      const ask = (
        valueModel: ValueModel,
        candidates: readonly Candidate[],
        vetoOnly: boolean,
      ): Promise<Float64Array> => {
        const texts = candidates.map(({ token }) => beforeStop(buffer.text + buffer.peek(token), stop));
        const query = {
          ...promptFields(prompt),
          text: buffer.text,
          tokens: [...tokens],
          candidates,
          texts,
          tokensLeft,
          stop,
          vetoOnly,
          signal,
        };
        return askForScores('The value model', () => valueModel(query), texts, signal);
      };

      let values: Float64Array | undefined;
      const state = { entropy, previousEntropy, index, junctions, random };
      if (value && junctions < maxJunctions && isOpen(gate, state)) {
        junctions++;
        progress.valueCalls++;
        values = await ask(value, top, false);
      }
      let distribution = steer(logits, values, weight, temperature);
      let drawn = pick(distribution.probabilities, draws.float());

      // Rejection sampling: the token follows the base distribution, given that it is not vetoed.
      if (value && !values && checkVetoes) {
        progress.vetoChecks++;
        progress.vetoTexts++;
        if ((await ask(value, [top[drawn]], true))[0] === -Infinity) {
          progress.valueCalls++;
          values = (await ask(value, top, true)).with(drawn, -Infinity);
          distribution = withoutVetoed(logits, values, temperature);
          drawn = pick(distribution.probabilities, redraws.float());
        }
      }

      const { base, probabilities, kl } = distribution;
      const { token } = top[drawn];
      const candidates = top.map((candidate, i) => ({
        token: candidate.token,
        logprob: candidate.logprob,
        base: base[i],
        probability: probabilities[i],
        text: values ? buffer.peek(candidate.token) : null,
        value: values?.[i] ?? null,
      }));
      const step = { index, token, text: buffer.push(token), entropy, steered: values !== undefined, kl, candidates };
      tokens.push(token);
      progress.steps.push(step);
      const hasStopped = stopIndex(buffer.text, stop) >= 0;
      progress.endsInsideCharacter = buffer.isHolding && !hasStopped;
      progress.finishReason = model.isEos(token) ? 'eos' : hasStopped ? 'stop' : tokensLeft === 0 ? 'maxTokens' : null;
      yield step;
      if (progress.finishReason) return;
      await decoder.push(token);
    }
  } finally {
    await decoder.dispose();
  }
}
