import { checkOptions, rule } from '@theoremkit/core/internal/options';
import { printable } from '@theoremkit/core/internal/text';
import type { Step } from '@theoremkit/sia-steering';
import { isLifted } from './result.js';

export interface SteeringTextOptions {
  /** Default: `'brackets'`, which are ‹ › at a junction and ⟦ ⟧ where steering made the token likelier. */
  marks?: 'brackets' | 'color' | 'none';
  /** Marks only what steering made likelier, for a run in which every token is a junction. Default: false. */
  liftedOnly?: boolean;
}

const MARKS = {
  brackets: { junction: ['‹', '›'], lifted: ['⟦', '⟧'] },
  color: { junction: ['\u001b[4m', '\u001b[0m'], lifted: ['\u001b[1;4;33m', '\u001b[0m'] },
};
// Only scripts with case, as some of the others have no spaces, and their text would never be let out.
const [ENDS_IN_WORD, GOES_ON] = [/[\p{Cased}\p{M}\d]$/u, /^[\p{Cased}\p{M}\d]/u];

/**
 * A response for a terminal, as its steps come, a word at a time so that no mark splits one. Of the characters that
 * could drive a terminal, only line breaks and tabs are kept.
 * @example for await (const text of steeringStepsToText(stream(model, messages, options))) process.stdout.write(text);
 */
export async function* steeringStepsToText(
  steps: AsyncIterable<Step> | Iterable<Step>,
  options: SteeringTextOptions = {},
): AsyncGenerator<string> {
  checkOptions(options, { marks: rule.oneOf('brackets', 'color', 'none'), liftedOnly: rule.boolean });
  const word: Step[] = [];
  const textSoFar = (): string => word.map(({ text }) => text).join('');
  try {
    for await (const step of steps) {
      if (textSoFar() !== '' && !GOES_ON.test(step.text)) yield mark(word.splice(0), options);
      word.push(step);
      if (step.text !== '' && !ENDS_IN_WORD.test(step.text)) yield mark(word.splice(0), options);
    }
  } catch (error) {
    yield mark(word, options);
    throw error;
  }
  yield mark(word, options);
}

function mark(word: readonly Step[], { marks = 'brackets', liftedOnly }: SteeringTextOptions): string {
  const whole = word.map(({ text }) => text).join('');
  const text = whole.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, printable);
  const kind = word.some(isLifted) ? 'lifted' : !liftedOnly && word.some(({ steered }) => steered) && 'junction';
  if (!kind || marks === 'none') return text;
  const [open, close] = MARKS[marks][kind];
  const core = text.trim();
  // A junction must be visible even if its token is blank.
  if (core === '') return `${open}${text.includes('\n') ? '↵' : text === '' ? '∅' : '·'}${close}${text}`;
  const start = text.indexOf(core);
  return text.slice(0, start) + open + core + close + text.slice(start + core.length);
}
