import { describeAssumptions, describeOutcome, type TuneResult } from './result.js';

/** The answer, its certificate and what that assumes, for a terminal. */
export function tuneResultToText(result: TuneResult): string {
  const assumptions = result.status === 'contradiction' ? [] : [describeAssumptions(result)];
  return [...describeOutcome(result), ...assumptions].join('\n');
}
