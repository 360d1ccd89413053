import { textTable } from '../text-table.js';
import {
  cutoffTable,
  describeFindings,
  describeIntervals,
  describeLog,
  GLOSSARY,
  type RolloutsResult,
} from './result.js';

/** What each cutoff would save and cost, for a terminal. */
export function rolloutsResultToText(result: RolloutsResult): string {
  return [
    describeLog(result),
    [textTable(cutoffTable(result))],
    describeFindings(result),
    [...Object.values(GLOSSARY), describeIntervals(result)],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
