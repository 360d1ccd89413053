import { describeRows } from '../describe-rows.js';
import { textTable } from '../text-table.js';
import {
  describeCertificate,
  describeHeldOut,
  describeOptimality,
  describePerformance,
  frontierRows,
} from './fit-wording.js';
import type { FairFitResult } from './result.js';
import { describeBins } from './wording.js';

/** The model, what is proved about it, and its frontier if there is one. */
export function fairFitResultToText(result: FairFitResult): string {
  const summary = [
    `${describeRows(result)}: ${describePerformance(result, result)}.${describeBins(result.certificate)}`,
    describeCertificate(result),
    describeOptimality(result),
    describeHeldOut(result),
  ];
  const frontier = result.frontier ? [textTable(frontierRows(result))] : [];
  return [String(result.model), summary.filter(Boolean).join('\n'), ...frontier].join('\n\n');
}
