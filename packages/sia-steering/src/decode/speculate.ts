// Speculative veto checks, which are ours: unsteered tokens are held back, and scored in the next junction's batch.
// Every prefix is still scored, since a veto need not last as the text grows, so the steps are those of a check at each
// token. Without a veto, n tokens cost at most ⌈n / 8⌉ calls beyond the junctions'.
import type { LanguageModel } from '../language-model.js';
import { type Prompt, promptFields } from '../prompt.js';
import { type Reward, scoreTexts, type ValueModel } from '../value/scores.js';
import { noProgress, type Progress, type Step } from './generation.js';
import { decodeSteps } from './loop.js';
import type { Settings } from './options.js';
import { beforeStop } from './stop.js';

/** Bounds both the pause in a stream and the work that a veto throws away. */
const MOST_HELD = 8;

interface Drafted {
  readonly step: Step;
  /** The response up to and with this step. */
  readonly text: string;
  readonly state: Pick<Progress, 'finishReason' | 'gateDraws' | 'endsInsideCharacter'>;
}

/** The steps of {@link decodeSteps}, for a value model that is `reward` of the unfinished text. */
export async function* decodeSpeculatively(
  model: LanguageModel,
  prompt: Prompt,
  settings: Settings,
  progress: Progress,
  reward: Reward,
): AsyncGenerator<Step> {
  const { signal, stop } = settings;
  const context = { ...promptFields(prompt), signal };
  const held: Drafted[] = [];
  const accepted: Drafted[] = [];
  let hasVeto = false;

  /** Scores a junction's texts, if any, and in the same batch accepts the held steps up to the first veto. */
  async function score(texts: readonly string[]): Promise<number[]> {
    const batch = held.splice(0);
    const scores = await scoreTexts(reward, [...batch.map(({ text }) => text), ...texts], context);
    const vetoed = scores.splice(0, batch.length).indexOf(-Infinity);
    hasVeto = vetoed >= 0;
    accepted.push(...(hasVeto ? batch.slice(0, vetoed) : batch));
    progress.vetoTexts += batch.length;
    progress[hasVeto || texts.length === 0 ? 'vetoChecks' : 'valueCalls']++;
    return scores;
  }

  async function* flush(): AsyncGenerator<Step> {
    if (held.length > 0) await score([]);
    for (const { step, state } of accepted.splice(0)) {
      signal?.throwIfAborted();
      Object.assign(progress, state).steps.push(step);
      yield step;
    }
  }

  const draft = noProgress();
  const value: ValueModel = ({ texts }) => score(texts);
  let text = '';
  try {
    for await (const step of decodeSteps(model, prompt, { ...settings, value, checkVetoes: false }, draft)) {
      const { finishReason, gateDraws, endsInsideCharacter } = draft;
      text += step.text;
      const drafted = { step, text: beforeStop(text, stop), state: { finishReason, gateDraws, endsInsideCharacter } };
      if (!hasVeto) (step.steered ? accepted : held).push(drafted);
      if (step.steered || finishReason || held.length === MOST_HELD) yield* flush();
      if (hasVeto) break;
    }
  } catch (error) {
    // The steps before an error are kept, and an error beyond a veto is in a text that the run never writes.
    yield* flush();
    if (!hasVeto) throw error;
  }
  // A decoder cannot go back, so a new one reads the text again. Checking each token from here makes that happen once.
  if (hasVeto) yield* decodeSteps(model, prompt, settings, progress);
}
