import { formatCount, formatQuantity, plural, printable } from '@theoremkit/core/internal/text';
import type { RotationCandidate, RotationFit, Shape } from '@theoremkit/so3-regression';
import { describeRows } from '../describe-rows.js';

/** What `fitRotations` returns, and the command prints. */
export type RotationsResult = RotationFit & { readonly filteredRows?: number };

const MOST_CLASSES = 24;
/** With fewer rows to judge by, a lead that is not clear says little about the data. */
const FEW_ROWS = 10;
/** A test error this many times the held-out one is more than the winner's luck explains. */
const FAR_WORSE = 2;

export function describeAnswer(result: RotationsResult): string {
  const swamped = [result, result.test].flatMap((part, k) => {
    if (!part?.outliers) return [];
    const { count, farthest } = part.outliers;
    const rows = plural(count, k ? 'test row' : 'row');
    return [
      ` But ${rows} with an outlying value (${formatQuantity(farthest)}) may have swamped the ${k ? 'test' : 'fit'}.`,
    ];
  });
  return describeErrors(result) + swamped.join('');
}

function describeErrors(result: RotationsResult): string {
  const { test, testError, otherReading, heldOutError } = result;
  const target = printable(result.target);
  const [error, constant] = [testError ?? heldOutError, (test ?? result).constantError].map((one) =>
    formatQuantity(one),
  );
  const count = test?.rows ?? result.heldOutRows;
  const rows = plural(count, test ? 'test row' : 'held-out row');
  if (otherReading) {
    return `The rotations may be misread: under another convention, an invariant model predicts ${target} with a root mean squared error of ${formatQuantity(otherReading.heldOutError)} on ${plural(result.heldOutRows, 'held-out row')}, against ${formatQuantity(heldOutError)} for the model chosen as they are.`;
  }
  const hope = result.residualSignal
    ? ' Yet it does depend on the orientations, in a way that needs more rows or a larger model.'
    : '';
  const subject = result.bodies === 1 ? 'orientation predicts' : 'orientations predict';
  if (result.basisSize === 1) {
    const kept = `a constant, whose root mean squared error on ${rows} is ${constant}.${hope}`;
    if (result.stoppedBy) return `The search stopped before any model clearly predicted ${target} better than ${kept}`;
    return result.heldOutRows < FEW_ROWS
      ? `Too few rows to tell whether the ${subject} ${target}, so the model is ${kept}`
      : `No model that was tried clearly predicts ${target} better than ${kept}`;
  }
  const errors = `root mean squared error of ${error} on ${rows}, against ${constant} for a constant`;
  if ((test ?? result).beatsConstant) return `The ${subject} ${target} with a ${errors}.${describePriors(result)}`;
  if (count < FEW_ROWS)
    return `Too few rows to tell whether the ${subject} ${target}: the chosen model has a ${errors}.`;
  // Test rows judge one model, and say nothing of the others.
  return test
    ? `The chosen model does not clearly predict ${target} better than a constant: it has a ${errors}.${hope}`
    : `No model clearly predicts ${target} better than a constant: the one chosen has a ${errors}.${hope}`;
}

function describePriors({ invariant, bodyOrder, verdicts }: RotationsResult): string {
  const clear = [
    verdicts.invariant === 'clear' && (invariant ? 'is invariant' : 'is not invariant'),
    verdicts.bodyOrder === 'clear' && `has body order ${bodyOrder}`,
  ].filter(Boolean);
  const open = [verdicts.invariant === 'open' && 'invariance', verdicts.bodyOrder === 'open' && 'body order'].filter(
    Boolean,
  );
  return [
    clear.length > 0 && ` The best model ${clear.join(' and ')}.`,
    open.length > 0 && ` Too close to call: ${open.join(' and ')}.`,
    verdicts.invariant === 'refuted' && ' The model is invariant, but its residuals suggest that the data is not.',
    verdicts.bodyOrder === 'refuted' &&
      ` The residuals suggest terms of more than ${plural(bodyOrder, 'body', 'bodies')}.`,
  ]
    .filter(Boolean)
    .join('');
}

export function describeEvidence(result: RotationsResult, source?: string): string[] {
  const { bodies, test, timeColumn, heldOutRows, penalty } = result;
  const held = formatCount(heldOutRows);
  const random = result.grouped
    ? `Most have near copies, so ${held} were held out in whole neighbourhoods`
    : `A random ${held} were held out`;
  const split =
    result.split === 'random'
      ? random
      : `The last ${held}${timeColumn === null ? '' : ` by ${printable(timeColumn)}`} were held out, as suits a time series,`;
  const terms = [
    ...(bodies > 1 ? [className(result), `effective dimension ${result.effectiveDimension}`] : []),
    `bandwidth ${result.bandwidth}`,
    plural(result.basisSize, 'function'),
    penalty === null ? 'by projection' : `ridge penalty ${formatQuantity(penalty)}`,
  ];
  const interval = test?.interval?.map((end) => formatQuantity(end)).join(' to ');
  const isFarWorse = result.basisSize > 1 && (test?.interval?.[0] ?? 0) > FAR_WORSE * result.heldOutError;
  const isPassedOver = result.candidates.some(({ heldOutError }) => (heldOutError ?? Infinity) < result.heldOutError);
  return [
    test &&
      `Test: ${describeRows(test)}.${interval ? ` The error's ${Number((100 * result.confidence).toPrecision(10))}% interval is ${interval}.` : ''}`,
    isFarWorse &&
      'That is far above the held-out error. The test rows may have orientations that the training rows lack, or another source.',
    `Data: ${plural(bodies, 'body', 'bodies')}, ${describeRows(result)}${source ? ` in ${source}` : ''}. ${split} to choose the model.`,
    result.basisSize > 1 &&
      `So the winner's error on them, ${formatQuantity(result.heldOutError)}, is optimistic${test ? '' : ', and a fair one needs separate test rows'}. It was then fitted to all rows.`,
    isPassedOver &&
      (result.basisSize > 1
        ? 'A larger model did slightly better there, but a tie goes to the smaller.'
        : 'Some models did better there, but by no more than chance allows. Giving a bandwidth fits one regardless.'),
    result.basisSize > 1 && `Model: ${terms.join(', ')}.`,
  ].filter((line) => typeof line === 'string');
}

export const TERMS =
  'Invariant: turning all bodies together changes nothing. Body order: the most bodies in one term. Effects too weak for these rows can hide.';

export function className({ invariant, bodyOrder }: Shape): string {
  return bodyOrder === 0 ? 'constant' : `${invariant ? 'invariant' : 'not invariant'}, body order ${bodyOrder}`;
}

/** The candidates of each class, the constant's first. */
export function classesOf({ candidates }: RotationsResult): RotationCandidate[][] {
  const names = [...new Set(candidates.map(className))];
  return names.map((name) => candidates.filter((candidate) => className(candidate) === name));
}

export function isChosen(result: RotationsResult, candidate: RotationCandidate): boolean {
  return className(candidate) === className(result) && candidate.bandwidth === result.bandwidth;
}

/** The chosen candidate and each other class's best or, for one body, each that was fitted. */
export function summaryOf(result: RotationsResult): RotationCandidate[] {
  if (result.bodies === 1) return result.candidates.filter(({ skipped }) => !skipped);
  const error = ({ heldOutError }: RotationCandidate): number => heldOutError ?? Number.MAX_VALUE;
  const best = classesOf(result).map(
    (own) => own.find((one) => isChosen(result, one)) ?? own.toSorted((a, b) => error(a) - error(b))[0],
  );
  return best.sort((a, b) => error(a) - error(b)).slice(0, MOST_CLASSES);
}

const SKIPPED = { size: 'too large', noGain: 'no sign of gain', stopped: 'not reached' };

export function candidateTable(result: RotationsResult, candidates: readonly RotationCandidate[]): string[][] {
  return [
    ['Model', 'Bandwidth', 'Functions', 'Held-out error'],
    ...candidates.map((candidate) => [
      `${result.bodies === 1 && candidate.bodyOrder > 0 ? `to degree ${Math.floor(Math.sqrt(candidate.bandwidth))}` : className(candidate)}${isChosen(result, candidate) ? ' (chosen)' : ''}`,
      String(candidate.bandwidth),
      formatCount(candidate.basisSize),
      candidate.skipped ? SKIPPED[candidate.skipped] : formatQuantity(candidate.heldOutError ?? 0),
    ]),
  ];
}

export function describeSkipped({ candidates }: RotationsResult): string[] {
  const counts = Object.entries(SKIPPED).flatMap(([reason, text]) => {
    const { length } = candidates.filter(({ skipped }) => skipped === reason);
    return length > 0 ? [`${length} (${text})`] : [];
  });
  return counts.length > 0 ? [`Models skipped: ${counts.join(', ')}.`] : [];
}
