import { type Interval, TheoremkitError } from '@theoremkit/core';
import { toShare } from '../flags/values.js';

export interface Threshold {
  readonly value: number;
  readonly isPercentage: boolean;
}

export function toThreshold(text: string): Threshold {
  return { value: toShare(text), isPercentage: text.endsWith('%') };
}

/** Refuses one that is not on the scores' scale. 80% is 0.8, which would pass for a score from 0 to 100. */
export function checkThreshold({ value, isPercentage }: Threshold, [low, high]: Interval): void {
  const expected = `\`threshold\` must be a score from ${low} to ${high}`;
  if (isPercentage && (low < 0 || high > 1)) throw new TheoremkitError('INVALID_OPTION', `${expected}, without "%".`);
  if (value < low || value > high) throw new TheoremkitError('INVALID_OPTION', `${expected}, got ${value}.`);
}
