import { formatPercent, plural } from '@theoremkit/core/internal';
import type { FairFitResult } from './result.js';
import { formatValue, MEASURES, subgroupsCovered } from './wording.js';

export function errorName({ settings }: FairFitResult): string {
  return settings.balanceClasses ? 'balanced error' : 'error';
}

export function formatError(error: number | null): string {
  return error === null ? 'undefined' : error.toFixed(4);
}

export function describePerformance(
  result: FairFitResult,
  on: { error: number | null; accuracy: number; positiveRate: number },
): string {
  return `${errorName(result)} ${formatError(on.error)}, accuracy ${formatPercent(on.accuracy)}, ${formatPercent(on.positiveRate)} get a yes`;
}

export function describeCertificate({ certificate }: FairFitResult): string {
  const { measure, gamma, value, subgroups } = certificate;
  const worst =
    subgroups.length > 0
      ? `The largest is ${formatValue(value, gamma)}, for ${subgroups[0].text}.`
      : 'None differs from the rest.';
  return `Fair: proved on the training rows, with ${MEASURES[measure].name} ≤ ${gamma} for every ${subgroupsCovered(certificate)}. ${worst}`;
}

export function describeOptimality(result: FairFitResult): string {
  const { status, lowerBound, objective, error, conditions } = result;
  const models = `fair model of this kind on the ${plural(conditions.length, 'condition')} chosen`;
  if (status === 'optimal') return `Optimal: proved. No ${models} does better.`;
  const floor = (Math.floor(1e4 * lowerBound) / 1e4).toFixed(4);
  const what = objective === error ? '' : `With the penalty its objective is ${formatError(objective)}. `;
  return `Optimal: not proved. ${what}No ${models} is below ${floor}.`;
}

export function describeHeldOut(result: FairFitResult): string | undefined {
  if (!result.test) return undefined;
  const { rows, measure, value, gamma, subgroups } = result.test.audit;
  const worst = subgroups.length > 0 ? `, for ${subgroups[0].text}` : '';
  return `On ${plural(rows, 'row')} held out: ${describePerformance(result, result.test)}. The largest ${MEASURES[measure].name} there is ${formatValue(value, gamma)}${worst}.`;
}

/** A heading, and a line for each γ. */
export function frontierRows(result: FairFitResult): string[][] {
  const lines = (result.frontier ?? []).map(({ gamma, value, error, accuracy, positiveRate }) => [
    String(gamma),
    formatValue(value, gamma),
    formatError(error),
    formatPercent(accuracy),
    formatPercent(positiveRate),
  ]);
  return [
    ['γ', `largest ${MEASURES[result.certificate.measure].name}`, errorName(result), 'accuracy', 'get a yes'],
    ...lines,
  ];
}
