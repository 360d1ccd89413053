import { describeRows } from '../describe-rows.js';
import {
  describeBlindSpots,
  describeMasked,
  describeOtherKinds,
  describeRatioCheck,
  findingsHeadline,
} from './findings-wording.js';
import type { AuditResult } from './result.js';
import { describeBins, describeYes } from './wording.js';

/** The plain answer, and the sentences that must be read with it. */
export function summariseAudit(result: AuditResult): { headline: string; details: string[] } {
  const { ratio, findings } = result;
  const check = ratio && describeRatioCheck(ratio, result);
  const length = 'searched' in result ? result.searched.maxSubgroupLength : result.protected.length;
  const others = [...describeOtherKinds(result, result), ...describeMasked(result)];
  // A group can be far from the best-treated one, yet near everyone else.
  if (check && ratio.standing === 'over' && findings.length === 0)
    return { headline: check, details: [...result.untested] };
  return {
    headline: findingsHeadline(result, result),
    details: [...others, ...describeBlindSpots(result, result, length), ...(check ? [check] : [])],
  };
}

export function describeData(result: AuditResult, source?: string): string {
  const truth = result.truth ? ` The truth is a yes where ${describeYes(result.truth)}.` : '';
  return `${describeRows(result)}${source ? ` of ${source}` : ''}.${truth}${describeBins(result)}`;
}
