import type { Candidate } from '../language-model.js';
import { type Prompt, type PromptFields, promptFields } from '../prompt.js';

/** A candidate as its step saw it. */
export interface StepCandidate extends Candidate {
  /** Its probability without steering. */
  readonly base: number;
  /** The probability with which it was in fact drawn. */
  readonly probability: number;
  /** The text that it would add. `null` unless the step is steered. */
  readonly text: string | null;
  /** What the value model gave it. `null` unless the step is steered. */
  readonly value: number | null;
}

export interface Step {
  readonly index: number;
  readonly token: number;
  /** Whole characters only. Empty for the end token, for one that stops inside a character, and in a stop sequence. */
  readonly text: string;
  /** Of the top-k candidates, after the repetition penalty and before temperature, in nats. */
  readonly entropy: number;
  /** True at a junction, and where a vetoed token was drawn again, even past `maxJunctions`. */
  readonly steered: boolean;
  /**
   * How far steering moved this step's distribution, in nats. Between junctions that is seen only when a vetoed token
   * is drawn, so it is then divided by the probability of that (a Horvitz-Thompson weight), which keeps the mean right.
   */
  readonly kl: number;
  readonly candidates: readonly StepCandidate[];
}

export interface Generation extends PromptFields {
  /** The response: the steps' texts, joined. */
  readonly text: string;
  readonly tokens: readonly number[];
  readonly steps: readonly Step[];
  /** `null` for a stream that has not run to its end. */
  readonly finishReason: 'eos' | 'stop' | 'maxTokens' | null;
  /** The share of the steps that were steered. */
  readonly junctionRate: number;
  /**
   * The steps' `kl`, summed. Its mean over seeds is the KL divergence of whole responses from unsteered sampling with
   * the same `topK`, `temperature` and penalty. It is `Infinity` if a greedy choice was changed.
   */
  readonly kl: number;
  /** One for each steered step, with all its candidates. */
  readonly valueCalls: number;
  /** The further calls of the value model or its reward, which only looked for vetoes. */
  readonly vetoChecks: number;
  /** The texts that were scored only for a veto, in those calls or with a junction's: about one an unsteered token. */
  readonly vetoTexts: number;
  /** For example, that the values were too small to matter. */
  readonly warnings: readonly string[];
}

/** What the decoding loop has done so far. */
export interface Progress {
  readonly steps: Step[];
  finishReason: Generation['finishReason'];
  valueCalls: number;
  vetoChecks: number;
  vetoTexts: number;
  /** How many random numbers the gate has taken. */
  gateDraws: number;
  endsInsideCharacter: boolean;
}

const FEWEST_TO_JUDGE = 8;
const NEGLIGIBLE_KL = 0.001;
const NEARLY_DENSE = 0.8;

export function noProgress(): Progress {
  return {
    steps: [],
    finishReason: null,
    valueCalls: 0,
    vetoChecks: 0,
    vetoTexts: 0,
    gateDraws: 0,
    endsInsideCharacter: false,
  };
}

/** Needs at least one step. */
export function summarize(
  prompt: Prompt,
  progress: Progress,
  { hasDefaultGate, isByWords }: { hasDefaultGate: boolean; isByWords: boolean },
): Generation {
  const { steps, finishReason, valueCalls, vetoChecks, vetoTexts } = progress;
  const junctions = steps.filter(({ steered }) => steered).length;
  const junctionRate = junctions / steps.length;
  const kl = steps.reduce((sum, step) => sum + step.kl, 0);

  const warnings: string[] = [];
  // Words leave most tokens alone by design.
  if (!isByWords && junctions >= FEWEST_TO_JUDGE && kl / junctions < NEGLIGIBLE_KL) {
    warnings.push(
      `The values hardly moved the model: under ${NEGLIGIBLE_KL} nats a junction. Raise \`weight\`, or use a reward with a wider range.`,
    );
  }
  if (hasDefaultGate && junctions >= FEWEST_TO_JUDGE && junctionRate > NEARLY_DENSE) {
    warnings.push(
      `The default gate steered ${junctions} of ${steps.length} tokens, which saves little. Choose a threshold for this model with calibrate.`,
    );
  }
  if (finishReason && progress.endsInsideCharacter) {
    warnings.push('The last tokens stop inside a character, which the text leaves out.');
  }
  const text = steps.map((step) => step.text).join('');
  if (text.trim() === '' && (finishReason === 'eos' || finishReason === 'stop')) {
    warnings.push(`The response is empty. ${whyEmpty(prompt, steps, finishReason)}`);
  }
  const tokens = steps.map(({ token }) => token);
  return {
    ...promptFields(prompt),
    text,
    tokens,
    steps: [...steps],
    finishReason,
    junctionRate,
    kl,
    valueCalls,
    vetoChecks,
    vetoTexts,
    warnings,
  };
}

function whyEmpty(prompt: Prompt, steps: readonly Step[], finishReason: 'eos' | 'stop'): string {
  if (finishReason === 'stop') return 'It began with a text in `stop`.';
  const { token, candidates } = steps.at(-1) as Step;
  if (candidates.some((end) => end.token === token && end.probability > 2 * end.base)) {
    return 'Steering ended it at once, as the reward prefers no text to the start of any.';
  }
  return typeof prompt === 'string'
    ? 'The model ended it at once, as a chat model does when its prompt is plain text rather than messages.'
    : 'The model ended it at once. Check that the last message is from the user, or try another `seed`.';
}
