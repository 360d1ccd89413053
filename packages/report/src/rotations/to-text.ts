import { textTable } from '../text-table.js';
import {
  candidateTable,
  describeAnswer,
  describeEvidence,
  describeSkipped,
  type RotationsResult,
  summaryOf,
  TERMS,
} from './wording.js';

/** How well the orientations predict, and the best model of each class, for a terminal. */
export function rotationsResultToText(result: RotationsResult): string {
  return [
    describeAnswer(result),
    ...describeEvidence(result),
    '',
    textTable(candidateTable(result, summaryOf(result))),
    ...describeSkipped(result),
    ...(result.bodies > 1 ? ['', TERMS] : []),
  ].join('\n');
}
