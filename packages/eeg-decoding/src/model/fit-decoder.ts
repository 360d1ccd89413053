import type { StopReason } from '@theoremkit/core';
import { checkOptions } from '@theoremkit/core/internal/options';
import { Watch } from '@theoremkit/core/internal/work';
import { Trainer, type Weights } from '../decode/trainer.js';
import { type DecodingProgress, FIT_RULES, type FitDecoderOptions } from '../options.js';
import type { Recording } from '../recording.js';
import { labelledEntries } from '../study/entries.js';
import { readStudy, type Study } from '../study/read-study.js';
import { recenter, sessionsToRecenter } from '../study/recenter.js';
import { EegDecoder } from './eeg-decoder.js';
import { toStored } from './stored-decoder.js';

export interface DecoderFit {
  readonly model: EegDecoder;
  /** The windows used, and those that were flat or missing, plus one for each piece too short for a window. */
  readonly rows: number;
  readonly excludedRows: number;
  readonly stoppedBy: StopReason | null;
  readonly warnings: readonly string[];
}

/**
 * Fits a decoder to all the recordings. It says nothing of how well that works: `evaluateDecoder` does.
 * A time limit cuts its iterations short, but every recording is read.
 */
export function fitDecoder(recordings: readonly Recording[], options: FitDecoderOptions): DecoderFit {
  checkOptions(options, FIT_RULES);
  const warnings: string[] = [];
  const entries = labelledEntries(recordings, options, warnings);
  const watch = new Watch<DecodingProgress>(options, { stage: 'reading' });
  const shouldStop = (): boolean => watch.shouldStop();
  const advance = (fraction: number): void => {
    watch.update({ fraction });
    shouldStop();
  };
  const study = readStudy(entries, options, { warnings }, advance);
  const sessions = options.recenter ? sessionsToRecenter(study, warnings) : [];
  for (const [i, session] of sessions.entries()) {
    watch.update({ stage: 're-centring', fraction: i / sessions.length });
    recenter(session, study.recipe, shouldStop);
  }
  watch.update({ stage: 'fitting', fraction: 0 });
  const rows = study.windows.length;
  const model = fitStudy(
    study,
    options.target,
    new Trainer(study.recipe, study.classes.length, rows, { shouldStop, advance }),
  );
  if (watch.stoppedBy) warnings.push('Stopped early, so the decoder may be far from its best.');
  return { model, rows, excludedRows: study.excludedRows, stoppedBy: watch.stoppedBy, warnings };
}

export function fitStudy(study: Study, target: string, trainer: Trainer): EegDecoder {
  // A study has at least two classes.
  const { weights } = trainer.prepare(study.windows.map(({ values }) => values))(study.labels) as { weights: Weights };
  return EegDecoder.fromJSON(toStored(study, target, weights));
}
