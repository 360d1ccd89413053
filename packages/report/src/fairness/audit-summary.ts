import { describeRows } from '../describe-rows.js';
import {
  describeBlindSpots,
  describeOtherKinds,
  describeOtherRatios,
  describeRatioCheck,
  findingsHeadline,
} from './findings-wording.js';
import type { AuditResult } from './result.js';
import { describeScoredWorse } from './scores.js';
import { describeBins, describeYes } from './wording.js';

/** The plain answer, and the sentences that must be read with it. */
export function summariseAudit(result: AuditResult): { headline: string; details: string[] } {
  const { ratio, findings } = result;
  const check = ratio && describeRatioCheck(ratio, result);
  const length = 'searched' in result ? result.searched.maxSubgroupLength : result.protected.length;
  const scored = describeScoredWorse(result);
  const others = [...describeOtherKinds(result, result), ...describeOtherRatios(result)];
  // A group can be far from the best-treated one, or in its mean score, and still be no finding.
  const instead = [ratio?.standing === 'over' && check, scored, result.mayBeCounts && MAY_BE_COUNTS].find(Boolean);
  if (instead && findings.length === 0 && !result.favoured) {
    const rest = [check, scored].filter((text) => text && text !== instead) as string[];
    return { headline: instead, details: [...result.untested, ...rest] };
  }
  return {
    headline: findingsHeadline(result, result),
    details: [...others, scored, ...describeBlindSpots(result, result, length), check].filter(
      (text) => typeof text === 'string',
    ),
  };
}

const MAY_BE_COUNTS =
  'Too few rows to tell, if each is one person with a survey weight. If the weights are numbers of people, give --weights-are-counts.';

export function describeData(result: AuditResult, source?: string): string {
  const truth = result.truth ? ` The truth is a yes where ${describeYes(result.truth)}.` : '';
  return `${describeRows(result)}${source ? ` of ${source}` : ''}.${truth}${describeBins(result)}`;
}
