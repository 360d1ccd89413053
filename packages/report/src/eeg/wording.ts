import type { Label } from '@theoremkit/core';
import { formatCount, formatPercent, formatQuantity, plural, printable } from '@theoremkit/core/internal/text';
import type { DecoderEvaluation, Measure, Method, SubjectScore } from '@theoremkit/eeg-decoding';
import { intervalName, listNames, NONE, nameOf } from '../leaderboard/figures.js';

/** What `evaluateDecoder` returns. */
export type EegResult = Omit<DecoderEvaluation, 'model'> & { readonly filteredRows?: number };

const ROUNDING = 1e-9;

const METHOD_NAMES: Record<Method, string> = {
  tangent: 'logistic regression on covariances in the Riemannian tangent space',
  csp: 'common spatial patterns with linear discriminant analysis',
  'filter-bank': 'common spatial patterns in each band, with linear discriminant analysis',
  'band-power': 'band powers with linear discriminant analysis',
};

export const MEASURE_NAMES: Record<Measure, string> = {
  'balanced-accuracy': 'Balanced accuracy',
  auc: 'Area under the ROC curve (AUC)',
};

export function formatScore(score: number | null, measure: Measure): string {
  if (score === null) return NONE;
  return measure === 'auc' ? score.toFixed(3) : formatPercent(score);
}

const people = (count: number): string => plural(count, 'person', 'people');

function tested({ subjects }: EegResult): SubjectScore[] {
  return subjects.filter(({ windows }) => windows > 0);
}

const isState = (target: string): boolean => ['task', 'events'].includes(target);

/** A label such as `true` or `good` needs its column's name. */
function claim({ classes, target }: EegResult): string {
  // Telling one state from the others is enough to beat chance.
  const some = classes.length > 2 ? 'at least some of ' : '';
  if (isState(target)) return `the EEG tells ${some}${listNames(classes, 'and')} apart`;
  return `the EEG predicts ${printable(target)} (${listNames(classes, 'or')})`;
}

function where({ split, shots }: EegResult): string {
  if (split === 'subject') return 'in people that the decoder has not seen';
  if (split === 'block') return "in unseen parts of a person's own recordings";
  return `in a person's other session${shots > 0 ? `, given ${plural(shots, 'window')} of each state from it` : ''}`;
}

/** Those whom a mean above chance hides. */
function exceptions(result: EegResult): string {
  const scored = tested(result).filter(({ labels }) => labels.length > 1);
  const backwards = scored.filter((person) => person.backwards).length;
  const failed = scored.filter(
    ({ score, backwards }) => backwards || (score !== null && score <= (result.chance ?? 0) + ROUNDING),
  ).length;
  if (failed === 0) return '';
  const share = `${failed} of ${people(scored.length)}`;
  if (failed === backwards) return `, but it gets ${share} backwards`;
  return `, but it does no better than chance for ${share}${backwards > 0 ? `, and gets ${backwards} of those backwards` : ''}`;
}

/** Of three or more classes, the two that are most often taken for each other. */
function describeHardestPair({ classes, confusion }: EegResult): string | false {
  const right = (a: number, b: number): number => confusion[a][a] / (confusion[a][a] + confusion[a][b]);
  const pairs = classes.flatMap((_, b) =>
    classes.slice(0, b).map((_, a) => ({ a, b, share: (right(a, b) + right(b, a)) / 2 })),
  );
  const [hardest] = pairs.filter(({ share }) => share < 1).sort((x, y) => x.share - y.share);
  return (
    classes.length > 2 &&
    hardest !== undefined &&
    `Hardest to tell apart: ${listNames([classes[hardest.a], classes[hardest.b]], 'and')}, with ${formatPercent(hardest.share)} right between the two, where chance is 50.0%.`
  );
}

/** A perfect score on three people is not close to chance. */
function isTooFew({ reason, split, pValue }: EegResult): boolean {
  return reason !== null && split === 'subject' && pValue === null;
}

/** The decoder had its try and found nothing, which says little of other decoders. */
function isMiss(result: EegResult): boolean {
  return result.verdict === 'below' || (result.verdict === 'unclear' && !isTooFew(result));
}

export function describeAnswer(result: EegResult): string {
  const { verdict, score, reason, subjects, stoppedBy } = result;
  if (score === null) return `No score. ${reason}`;
  const told = `${claim(result)} ${where(result)}`;
  const answer = {
    above: `Above chance: ${told}${exceptions(result)}.`,
    below: `Worse than chance: nothing shows that ${told}.`,
    unclear: `${isTooFew(result) ? 'Too few people to tell' : 'Too close to call'}: this does not show whether ${told}.`,
    confounded: `No verdict on whether ${claim(result)}: training and test share recordings, and recognising those would give the same score.`,
  }[verdict];
  const caveat = isMiss(result) ? ' There may still be an effect that this decoder misses.' : '';
  const isPartial = stoppedBy !== null && tested(result).length < subjects.length;
  return isPartial
    ? `Stopped after ${tested(result).length} of ${people(subjects.length)}. ${answer}`
    : answer + caveat;
}

export function describeEvidence(result: EegResult): string[] {
  const { score, interval, chance, measure, confidence, pValue, permutations, reason, subjects, settings } = result;
  if (score === null || !settings) return [];
  const show = (value: number | null): string => formatScore(value, measure);
  const range = interval ? ` (${intervalName(confidence)} ${show(interval[0])} to ${show(interval[1])})` : '';
  const backwards = subjects.filter((person) => person.backwards).map(({ subject }) => subject);
  const { method, bands, channels, sampleRate, windowSeconds, recenter } = settings;
  const hertz = bands.map((band) => band.join('-')).join(', ');
  const sessions = result.sessions?.map(nameOf);
  const left = [
    result.excludedRows > 0 && `${formatCount(result.excludedRows)} more left out`,
    result.filteredRows && `${plural(result.filteredRows, 'recording')} filtered out`,
  ].filter(Boolean);
  return [
    `${MEASURE_NAMES[measure]} ${show(score)}${range}, where chance is ${show(chance)}.`,
    pValue !== null &&
      `Shuffled labels did as well in ${Math.round(pValue * (1 + permutations)) - 1} of ${plural(permutations, 'refit')}: p = ${formatQuantity(pValue)}.`,
    reason,
    describeHardestPair(result),
    reason !== null &&
      result.split === 'subject' &&
      tested(result).some(({ labels }) => labels.length > 1) &&
      'With several trials or two sessions each, a split by block or session can test people one by one.',
    backwards.length > 0 &&
      `Decoded backwards, with their states swapped or ranked in the wrong order: ${listNames(backwards, 'and', 12)}.`,
    `${people(subjects.length)}, ${plural(result.recordings, 'recording')}, ${plural(channels.length, 'channel')} at ${formatQuantity(sampleRate)} Hz, ${plural(result.rows, 'window')} of ${formatQuantity(windowSeconds)} s${left.map((text) => `; ${text}`).join('')}.`,
    sessions && `Trained on session ${sessions[0]}, and tested on ${sessions[1]}.`,
    `Method: ${METHOD_NAMES[method]}, ${hertz} Hz.`,
    isMiss(result) &&
      result.stoppedBy === null &&
      'It sees each band as a whole, so a narrow peak is diluted, and what lies outside is lost. If you expect an effect at certain frequencies, choose narrow bands around them.',
    recenter &&
      'Each session was re-centred on its own unlabelled windows, so the score holds only where a whole session is decoded at once.',
  ].filter((line) => typeof line === 'string');
}

/** People in order of score, worst first, so that those whom the mean hides come first. */
export function worstFirst(result: EegResult): SubjectScore[] {
  const key = ({ score, balancedAccuracy }: SubjectScore): number => score ?? balancedAccuracy ?? 0;
  return tested(result).sort((a, b) => key(a) - key(b) || (a.auc ?? 0) - (b.auc ?? 0));
}

export function subjectName(subject: Label): string {
  return nameOf(subject) || NONE;
}

export function subjectTable(result: EegResult): string[][] {
  const rows = worstFirst(result);
  const isPartial = rows.some(({ labels }) => labels.length < result.classes.length);
  const hasAuc = rows.some(({ auc }) => auc !== null);
  const header = [
    'person',
    isPartial && 'tested in',
    'windows right',
    hasAuc ? 'balanced accuracy' : 'accuracy',
    hasAuc && 'AUC',
    rows.some(({ backwards }) => backwards) && '',
  ];
  const lines = rows.map(({ subject, labels, correct, windows, balancedAccuracy, auc, backwards }) => [
    subjectName(subject),
    labels.map(nameOf).join(', '),
    `${formatCount(correct)} of ${formatCount(windows)}`,
    formatScore(balancedAccuracy, 'balanced-accuracy'),
    formatScore(auc, 'auc'),
    backwards ? 'backwards' : '',
  ]);
  return [header as string[], ...lines].map((line) => line.filter((_, j) => header[j] !== false));
}

export const AUC_NOTE =
  "AUC, the area under the ROC curve, is how well a person's windows are ranked, wherever the threshold lies.";

export function confusionTable({ classes, confusion, target }: EegResult): string[][] {
  return [
    [isState(target) ? 'state' : printable(target), ...classes.map((label) => `taken for ${nameOf(label)}`)],
    ...confusion.map((counts, c) => [nameOf(classes[c]), ...counts.map(formatCount)]),
  ];
}
