import type { Label, LongWorkOptions } from '@theoremkit/core';
import { TheoremkitError } from '@theoremkit/core';
import { type OptionRules, rule } from '@theoremkit/core/internal/options';
import { isLabel } from '@theoremkit/core/internal/table';
import { LONG_WORK_RULES } from '@theoremkit/core/internal/work';
import { CHANNEL_RULES, type ChannelOptions } from './channels.js';
import { BANDS_RULE, type Band } from './signal/bands.js';

export type Method = 'tangent' | 'csp' | 'filter-bank' | 'band-power';
export type Split = 'subject' | 'block' | 'session';
export type Measure = 'balanced-accuracy' | 'auc';

export interface DecodingProgress {
  /** `fraction` starts again with each. */
  readonly stage: 'reading' | 're-centring' | 'fitting' | 'permuting';
}

export interface FitDecoderOptions extends ChannelOptions, LongWorkOptions<DecodingProgress> {
  /** `'events'`, or the field of each recording that holds its label, such as `'task'`. */
  target: string;
  /** The labels to tell apart. Default: all, except events that look like notes. */
  classes?: readonly Label[];
  /** Default: `'tangent'`. */
  method?: Method;
  /** Default: 4-30 Hz; for `filter-bank` 4-8, 8-13, 13-20 and 20-30; for `band-power` 1-4, 4-8, 8-13 and 13-30. */
  bands?: readonly Band[];
  /** Default: 4, or the length of the first recording's events if they are shorter. */
  windowSeconds?: number;
  /** From one window's start to the next. Default: half a window. */
  stepSeconds?: number;
  /** How long each event lasts. Default: its own duration, or else one window. It ends when the next begins. */
  eventSeconds?: number;
  /** Centres each person's session on its own mean, which reads unlabelled test data. Default: `false`. */
  recenter?: boolean;
}

export interface EvaluateDecoderOptions extends FitDecoderOptions {
  /** What is held out. Default: `'session'` if `sessions` is given, `'block'` for one person, and else `'subject'`. */
  split?: Split;
  /** Under `subject`: sorted person i is held out in fold i mod `folds`. Default: 6. */
  folds?: number;
  /** Under `session`: the one to train on, and the one to test on. */
  sessions?: readonly [train: string | number, test: string | number];
  /** Under `session`: each state's first windows in the test session that join the training. Default: 0. */
  shots?: number;
  /** Default: `'balanced-accuracy'`. */
  measure?: Measure;
  /** Default: 0.95. */
  confidence?: number;
  /** Refits with shuffled labels, for `pValue`. Default: 0, or 199 within a minute where fewer than 6 people are each their own test. */
  permutations?: number;
  /** Default: 0. */
  seed?: number;
  /** Also gives each state's spectrum. Default: `false`. */
  spectra?: boolean;
  /** Also gives a `model`, fitted to all the windows, without reading the recordings again. Default: `false`. */
  refit?: boolean;
}

export const METHODS: readonly Method[] = ['tangent', 'csp', 'filter-bank', 'band-power'];
export const SHORTEST_WINDOW_SECONDS = 0.5;

export const FIT_RULES: OptionRules<FitDecoderOptions> = {
  ...CHANNEL_RULES,
  ...LONG_WORK_RULES,
  target: { ...rule.text, expected: '"events" or the name of a label, such as "task"' },
  classes: {
    expected: 'an array of at least two different labels',
    accepts: (value) => Array.isArray(value) && value.every(isLabel) && new Set(value.map(String)).size > 1,
  },
  method: rule.oneOf(...METHODS),
  bands: BANDS_RULE,
  windowSeconds: rule.number(SHORTEST_WINDOW_SECONDS, 600),
  stepSeconds: rule.number(0.05),
  eventSeconds: rule.number(SHORTEST_WINDOW_SECONDS),
  recenter: rule.boolean,
};

export const EVALUATE_RULES: OptionRules<EvaluateDecoderOptions> = {
  ...FIT_RULES,
  split: rule.oneOf('subject', 'block', 'session'),
  folds: rule.integer(2),
  sessions: {
    expected: 'two sessions: the one to train on, and the one to test on',
    accepts: (value) => Array.isArray(value) && value.length === 2 && value.every(isLabel),
  },
  shots: rule.integer(0),
  measure: rule.oneOf('balanced-accuracy', 'auc'),
  confidence: rule.confidence,
  permutations: rule.integer(0, 100_000),
  seed: rule.seed,
  spectra: rule.boolean,
  refit: rule.boolean,
};

export function invalidOption(message: string): TheoremkitError {
  return new TheoremkitError('INVALID_OPTION', message);
}
