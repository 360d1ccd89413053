import { checkOptions } from '@theoremkit/core/internal/options';
import { plural } from '@theoremkit/core/internal/text';
import { completes, interrupt, Watch } from '@theoremkit/core/internal/work';
import { type DecodingProgress, EVALUATE_RULES, type EvaluateDecoderOptions, invalidOption } from '../options.js';
import type { Recording } from '../recording.js';
import { type Entry, labelledEntries } from '../study/entries.js';
import { type Reading, readStudy, type Study } from '../study/read-study.js';
import { sessionsToRecenter } from '../study/recenter.js';
import type { HeldOut } from './cross-validate.js';
import { canPermute, type Exchangeable, exchangeableUnits } from './permute.js';
import type { DecoderEvaluation } from './result.js';
import { Run } from './run.js';
import { checkDesign, isConfounded, planSplit, windowsByPerson } from './splits.js';
import { ENOUGH_PEOPLE, type Judging, summarise, verdictOf } from './summary.js';

const UNASKED = { permutations: 199, mostMs: 60_000 };
const CONFOUNDED =
  'Training and test share recordings or events, so anything that marks one, such as its electrodes or its cleaning, passes for the state. Hold out people or sessions.';

/**
 * How well a label can be told from EEG that the decoder has not seen: by default, that of other people.
 * Recordings are cut before they are filtered, and all that is fitted is fitted within a fold.
 * @example const { verdict, score, interval, chance } = evaluateDecoder(recordings, { target: 'task' });
 */
export function evaluateDecoder(recordings: readonly Recording[], options: EvaluateDecoderOptions): DecoderEvaluation {
  checkOptions(options, EVALUATE_RULES);
  const { target, measure = 'balanced-accuracy', confidence = 0.95, seed = 0, shots = 0, sessions, spectra } = options;
  const warnings: string[] = [];
  const { split, entries, divide, foldsOf } = planSplit(
    labelledEntries(recordings, options, warnings),
    options,
    warnings,
  );
  const asked = { target, measure, confidence, split, shots, sessions: sessions ? [...sessions] : null };
  const watch = new Watch<DecodingProgress>(options, { stage: 'reading' });

  const study = readUnlessStopped(entries, options, { divide, spectra, warnings }, watch);
  if (!study) return { ...NOTHING, ...asked, stoppedBy: watch.stoppedBy, warnings };
  checkDesign(study.windows, split, target);
  const folds = foldsOf(study);
  const judging = { split, measure, confidence, seed };
  const units = exchangeableUnits(study, split);
  const wanted = permutationCount(study, units, judging, options.permutations);

  const run = new Run(study, folds, watch, options.refit);
  const heldOut: HeldOut = [];
  const sessionValues = options.recenter ? sessionsToRecenter(study, warnings) : [];
  const isScored = completes(() => {
    run.recenter(sessionValues);
    run.crossValidate([study.labels], [heldOut]);
  });
  const model = isScored && options.refit ? run.refit(target) : null;
  const summary = summarise(study, heldOut, judging, isScored, warnings);
  const deadlineMs =
    (options.permutations ?? options.timeLimitMs) !== undefined ? Infinity : watch.elapsedMs + UNASKED.mostMs;
  const shuffled = isScored && summary.score !== null ? run.permute(wanted, units, judging, deadlineMs) : [];
  // A shuffle that leaves no score counts against us.
  const asGood = shuffled.filter((score) => score === null || score >= (summary.score as number) - 1e-12).length;
  const test = {
    pValue: shuffled.length > 0 ? (1 + asGood) / (1 + shuffled.length) : null,
    permutations: shuffled.length,
  };

  const verdict = verdictOf(summary, { ...test, confidence, confounded: isConfounded(study, folds) });
  if (verdict === 'confounded') warnings.push(CONFOUNDED);
  if (!isScored && summary.score !== null)
    warnings.push('Stopped before every fold was fitted, so the score is of those that were.');
  else if (shuffled.length < wanted && summary.score !== null)
    warnings.push(`Stopped after ${shuffled.length} of ${plural(wanted, 'permutation')}.`);
  return {
    verdict,
    ...summary,
    // Without an effect there is no forwards: any two recordings differ, and fall either way round.
    subjects: summary.subjects.map((person) => ({ ...person, backwards: person.backwards && verdict === 'above' })),
    ...(!isScored && summary.score === null && { reason: 'The work was stopped before anyone was tested.' }),
    ...test,
    ...asked,
    classes: study.classes,
    settings: study.recipe,
    spectra: study.spectra,
    model,
    recordings: new Set(study.windows.map(({ entry }) => entry)).size,
    rows: study.windows.length,
    excludedRows: study.excludedRows,
    stoppedBy: watch.stoppedBy,
    warnings,
  };
}

function readUnlessStopped(
  entries: readonly Entry[],
  options: EvaluateDecoderOptions,
  reading: Reading,
  watch: Watch<DecodingProgress>,
): Study | null {
  let study: Study | null = null;
  completes(() => {
    study = readStudy(entries, options, reading, (fraction) => {
      watch.update({ fraction });
      if (watch.shouldStop()) interrupt();
    });
  });
  return study;
}

const NOTHING = {
  verdict: 'unclear',
  score: null,
  interval: null,
  chance: null,
  reason: 'The work was stopped while the recordings were read.',
  balancedAccuracy: null,
  auc: null,
  subjects: [],
  confusion: [],
  pValue: null,
  permutations: 0,
  classes: [],
  settings: null,
  spectra: null,
  model: null,
  recordings: 0,
  rows: 0,
  excludedRows: 0,
} as const;

/** Too few people for an interval get a permutation test unasked, where each has trials of their own to shuffle. */
function permutationCount(study: Study, units: Exchangeable, { split }: Judging, asked: number | undefined): number {
  const isPossible = canPermute(units, study, split);
  if (asked && !isPossible) {
    throw invalidOption(
      'Each state is one recording or event, so `permutations` have nothing to shuffle. Hold out people or sessions.',
    );
  }
  return (
    asked ??
    (isPossible && split !== 'subject' && windowsByPerson(study).length < ENOUGH_PEOPLE ? UNASKED.permutations : 0)
  );
}
