import { textTable } from '../text-table.js';
import {
  describeCycles,
  describeInput,
  describeLottery,
  describeUncompared,
  type NashResult,
  rankingTable,
} from './result.js';

/** The lottery, the ranking and any cycles, for a terminal. */
export function nashResultToText(result: NashResult): string {
  const cycles = describeCycles(result);
  return [
    [`${describeInput(result)}.`, ...describeLottery(result)].join('\n'),
    textTable(rankingTable(result)),
    [...(cycles.length > 0 ? cycles : ['No cycles.']), ...describeUncompared(result)].join('\n'),
  ].join('\n\n');
}
