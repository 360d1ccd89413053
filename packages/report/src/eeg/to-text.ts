import type { Label } from '@theoremkit/core';
import { formatCount, formatPercent, plural, printable } from '@theoremkit/core/internal/text';
import type { WindowPrediction } from '@theoremkit/eeg-decoding';
import { NONE, nameOf } from '../leaderboard/figures.js';
import { textTable } from '../text-table.js';
import { AUC_NOTE, confusionTable, describeAnswer, describeEvidence, type EegResult, subjectTable } from './wording.js';

/** What a decoder's `predict` returns, with its classes and the recordings' names. */
export interface EegPredictions {
  readonly classes: readonly Label[];
  readonly recordings: readonly string[];
  readonly windows: readonly WindowPrediction[];
}

/** Whether the states can be told apart, and each person's score, for a terminal. */
export function eegResultToText(result: EegResult): string {
  const opening = [describeAnswer(result), ...describeEvidence(result)].join('\n');
  if (result.score === null) return opening;
  const subjects = subjectTable(result);
  return [
    opening,
    textTable(confusionTable(result)),
    ...(subjects[0].includes('AUC') ? [AUC_NOTE] : []),
    textTable(subjects),
  ].join('\n\n');
}

/** How many windows of each recording got each label, for a terminal. */
export function eegPredictionsToText({ classes, recordings, windows }: EegPredictions): string {
  const counts = recordings.map(() => classes.map(() => 0));
  for (const { recording, label } of windows) if (label !== null) counts[recording][classes.indexOf(label)]++;
  const totals = classes.map((_, c) => counts.reduce((total, own) => total + own[c], 0));
  const all = totals.reduce((a, b) => a + b);
  const shares = classes.map((label, c) => `${formatPercent(totals[c] / all)} ${nameOf(label)}`);
  const rows = recordings.map((name, r) => {
    const most = classes.filter((_, c) => counts[r][c] === Math.max(...counts[r]));
    return [printable(name), ...counts[r].map(formatCount), most.length === 1 ? nameOf(most[0]) : NONE];
  });
  const answer =
    all > 0 ? `Of ${plural(all, 'window')}, the decoder labels ${shares.join(', ')}.` : 'No window could be labelled.';
  return `${answer}\n\n${textTable([['recording', ...classes.map(nameOf), 'mostly'], ...rows])}`;
}
