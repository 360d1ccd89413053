import { type Interval, type Label, type Matrix, TheoremkitError } from '@theoremkit/core';
import { quote } from '@theoremkit/core/internal/text';

/** Scales scores in place to run from 0 to 1, and says whether all are at one end or the other. */
export function toUnitScale(
  scores: Matrix,
  [low, high]: Interval,
  names: Record<'models' | 'items', readonly Label[]>,
): boolean {
  const { columns, values } = scores;
  const slack = 1e-9 * (high - low);
  let isBinary = true;
  for (let at = 0; at < values.length; at++) {
    const score = values[at];
    if (score < low - slack || score > high + slack) {
      throw new TheoremkitError(
        'INVALID_DATA',
        `${quote(names.models[at % columns])} scores ${score} on ${quote(names.items[Math.floor(at / columns)])}, outside the range of ${low} to ${high}. Score all models alike, or pick the probes with a wider \`range\`.`,
      );
    }
    if (score > low && score < high) isBinary = false;
    values[at] = Math.min(1, Math.max(0, (score - low) / (high - low)));
  }
  return isBinary;
}
