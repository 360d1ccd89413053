import { printable } from '@theoremkit/core/internal';
import type { FairnessGap } from '@theoremkit/jrf-fairness';
import { describeRows } from '../describe-rows.js';
import { textTable } from '../text-table.js';
import {
  describeCheck,
  describeGap,
  describeGoal,
  describeNoise,
  MEASURE_NAMES,
  type NoisyGapResult,
  RATE_NAMES,
  type RobustFitResult,
  ratesIn,
  rateTable,
  TRAINING_CAVEAT,
} from './result.js';

/** The groups' rates as recorded and as corrected, and their gap, for a terminal. */
export function noisyGapResultToText(result: NoisyGapResult): string {
  const subject = `${MEASURE_NAMES[result.settings.measure]} of ${printable(result.outcome)}`;
  return auditToText(`${subject} in ${describeRows(result)}.`, result, describeCheck(result));
}

/** The model, and its audit on the training rows and any others, for a terminal. */
export function robustFitResultToText(result: RobustFitResult): string {
  const { model, training, test, filteredRows } = result;
  const measure = MEASURE_NAMES[training.settings.measure];
  return [
    String(model),
    describeGoal(result),
    auditToText(
      `${measure} in training, on ${describeRows({ ...training, filteredRows })}.`,
      training,
      test ? [] : [TRAINING_CAVEAT],
    ),
    ...(test ? [auditToText(`${measure} in the test, on ${describeRows(test)}.`, test, [])] : []),
  ].join('\n\n');
}

function auditToText(heading: string, result: FairnessGap, closing: readonly string[]): string {
  return [
    `${heading}\n${describeNoise(result)}`,
    ...ratesIn(result).map((name) => `${RATE_NAMES[name]}\n${textTable(rateTable(result, name))}`),
    [...describeGap(result), ...closing].join('\n'),
  ].join('\n\n');
}
