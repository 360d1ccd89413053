// Signs that new models were scored in another way than the known ones.

import { type Interval, type Label, type Matrix, TheoremkitError } from '@theoremkit/core';
import { quote, quoteList } from '@theoremkit/core/internal/text';
import { columnOf } from './matrices.js';

/** Where shares, grades and percentages end. */
const USUAL_TOPS = [1, 5, 10, 100];

/** 0 to 1 if the scores fit that, and otherwise their own range. */
export function guessRange(scores: Float64Array): Interval {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < scores.length; at++) {
    if (scores[at] < low) low = scores[at];
    if (scores[at] > high) high = scores[at];
  }
  if (low >= 0 && high <= 1) return [0, 1];
  return low < high ? [low, high] : [Math.min(0, low), Math.max(0, high)];
}

/** Refuses a model whose scores all fit a usual scale of at most half the known one, or go far beyond that. */
export function requireSameScale(models: readonly Label[], scores: Matrix, [low, high]: Interval): void {
  const slack = (high - low) / 2;
  for (const [k, model] of models.entries()) {
    const own = columnOf(scores, k).filter((score) => !Number.isNaN(score));
    if (own.length === 0) continue;
    const [least, most] = [own.reduce((a, b) => Math.min(a, b)), own.reduce((a, b) => Math.max(a, b))];
    // Nothing but zeros means the same on every scale.
    const isSmaller = least >= 0 && most > 0 && USUAL_TOPS.some((top) => most <= top && top <= high / 2);
    if (!isSmaller && least >= low - slack && most <= high + slack) continue;
    throw new TheoremkitError(
      'INVALID_DATA',
      `${quote(model)} seems to be scored on another scale: it has ${least} to ${most}, and the known models ${low} to ${high}. Convert its \`score\` to their scale. If it is on that already, give \`sameScale\`.`,
    );
  }
}

/** Any label but the positive ones scores 0, so a pass that is spelt in a new way would count as a fail. */
export function requireKnownOutcomes(found: readonly string[], known: readonly string[], yes: readonly string[]): void {
  const usual = new Set([...yes, ...known]);
  const unknown = found.filter((label) => !usual.has(label));
  if (unknown.length === 0) return;
  throw new TheoremkitError(
    'INVALID_DATA',
    `These results have ${quoteList(unknown, 5)}, but the known models had ${quoteList([...usual], 5)}. Give \`positive\`, the values that score 1 here. If that is still only ${quoteList(yes)}, give \`sameScale\`.`,
  );
}
