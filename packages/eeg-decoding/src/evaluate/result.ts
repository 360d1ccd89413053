import type { Interval, Label, StopReason } from '@theoremkit/core';
import type { EegDecoder } from '../model/eeg-decoder.js';
import type { Measure, Split } from '../options.js';
import type { Recipe } from '../study/recipe.js';
import type { Spectra } from '../study/spectra.js';

export interface SubjectScore {
  readonly subject: string | number;
  /** The states that they were tested in. */
  readonly labels: readonly Label[];
  /** Their held-out windows, and how many got the right label. */
  readonly windows: number;
  readonly correct: number;
  /** By the result's `measure`. `null` if they lack a state that it needs. */
  readonly score: number | null;
  readonly balancedAccuracy: number | null;
  readonly auc: number | null;
  /** The verdict is `above`, but their states are mistaken for each other more than guessing explains. */
  readonly backwards: boolean;
}

/**
 * - `above`, `below`: chance is ruled out.
 * - `unclear`: it is not. Other bands or methods may still find an effect.
 * - `confounded`: training and test share a recording or event, so recognising that would give the score too.
 */
export type Verdict = 'above' | 'below' | 'unclear' | 'confounded';

export interface DecoderEvaluation {
  readonly verdict: Verdict;
  /** The mean over people, on held-out windows. */
  readonly score: number | null;
  readonly interval: Interval | null;
  /** The score of guessing, or of always giving one answer. `null` if the work was stopped while reading. */
  readonly chance: number | null;
  readonly pValue: number | null;
  /** Why there is no score or no interval, or why the interval cannot settle the verdict. */
  readonly reason: string | null;
  readonly measure: Measure;
  readonly confidence: number;
  /** Both measures, whichever is the `score`. */
  readonly balancedAccuracy: number | null;
  readonly auc: number | null;
  readonly subjects: readonly SubjectScore[];
  readonly target: string;
  readonly classes: readonly Label[];
  /** `confusion[actual][predicted]` counts held-out windows. */
  readonly confusion: readonly (readonly number[])[];
  readonly split: Split;
  readonly sessions: readonly (string | number)[] | null;
  readonly shots: number;
  /** The refits with shuffled labels that were finished. */
  readonly permutations: number;
  /** `null` if the work was stopped while reading. */
  readonly settings: Recipe | null;
  readonly spectra: Spectra | null;
  /** With `refit`, unless the work was stopped before it. */
  readonly model: EegDecoder | null;
  readonly recordings: number;
  /** The windows used, and those that were flat or missing, plus one for each piece too short for a window. */
  readonly rows: number;
  readonly excludedRows: number;
  readonly stoppedBy: StopReason | null;
  readonly warnings: readonly string[];
}
