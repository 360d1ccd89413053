import { ConvexSearch, type Measure, type RunResult, type Sample } from '@theoremkit/bandit-convex';
import { plural } from '@theoremkit/core/internal';
import { tuneResultToHtml, tuneResultToText } from '@theoremkit/report';
import { checkOutputs, saveOutput } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';
import { refuse, searchOptions, type TuneFlags } from './flags.js';
import { compileFormula, costOf, describeCost, withNoise } from './formula.js';
import { programMeasure } from './program.js';
import { resume, type Source, saver, type Tuning } from './state-file.js';
import { Trace } from './trace.js';

/** A formula's samples cost less than saving them, and come out the same again. */
const FORMULA_SAVES_EVERY_MS = 1000;
/** If this many first values are all the same, the number that is read is probably not the measurement. */
const SUSPICIOUS_TIES = 30;

export async function runTuning(
  command: string[],
  flags: TuneFlags,
  terminal: Terminal,
  signal: AbortSignal,
): Promise<void> {
  checkOutputs({ state: flags.state, html: flags.html }, command);
  const { formula, state } = flags;
  const source: Source =
    formula === undefined ? { program: command, time: flags.time ?? false } : { formula, sigma: flags.sigma ?? 0 };
  const fresh: Tuning = { source, search: new ConvexSearch(searchOptions(flags)), trace: new Trace(), penalties: 0 };
  const f = formula === undefined ? undefined : compileFormula(formula, command, flags);
  const estimate = f ? costOf(f, flags) : null;
  if (f && flags.estimate) {
    if (!estimate) refuse('`estimate` needs a `tolerance` above 0.');
    return flags.json ? terminal.printJson({ estimate }) : terminal.print(describeCost(estimate));
  }
  const measure = f
    ? withNoise(f, flags)
    : programMeasure(command, flags, signal, (failure) => {
        if (tuning.penalties++ === 0) terminal.warn([`${failure} Such runs take the \`penalty\`.`]);
      });
  const tuning = state === undefined ? fresh : await resume(state, fresh);
  if (tuning !== fresh) terminal.note(`Resuming ${state} after ${plural(tuning.search.result.samples, 'sample')}.`);
  if (estimate) terminal.note(describeCost(estimate));

  const outcome = await measureUntilStopped(tuning, measure, flags, terminal, signal);
  const { warn, warnings } = terminal.collectWarnings();
  const { penalties } = tuning;
  warn(outcome.warnings);
  if (penalties > 0) warn([`${plural(penalties, 'run')} failed and took the \`penalty\`.`]);
  if (outcome.status === 'contradiction') terminal.check = 'failed';
  const result = { ...outcome, penalties, estimate, ...tuning.trace.forReport, warnings };
  await (flags.json ? terminal.printJson(result) : terminal.print(tuneResultToText(result)));
  await saveOutput(flags.html, () => tuneResultToHtml(result, { source: formula ?? command.join(' ') }), terminal);
}

async function measureUntilStopped(
  tuning: Tuning,
  measure: Measure,
  { state, formula, concurrency, timeLimit }: TuneFlags,
  terminal: Terminal,
  signal: AbortSignal,
): Promise<RunResult> {
  const { search, trace } = tuning;
  const save = state === undefined ? undefined : saver(state, tuning);
  let savedAt = performance.now();
  const onSample = (sample: Sample): Promise<void> | undefined => {
    const { result } = search;
    trace.add(sample, result);
    if (
      result.samples === SUSPICIOUS_TIES &&
      trace.toJSON().measurements.every(([, , value], _, [first]) => value === first[2])
    ) {
      terminal.warn([
        `The first ${SUSPICIOUS_TIES} values are all ${sample.value}. If they never differ, the search will not end.`,
      ]);
    }
    if (!save || (formula !== undefined && performance.now() - savedAt < FORMULA_SAVES_EVERY_MS)) return undefined;
    savedAt = performance.now();
    return save();
  };

  // A file that cannot be written should cost no measurement.
  await save?.();
  try {
    const timeLimitMs = timeLimit === undefined ? undefined : 1000 * timeLimit;
    return await search.run(measure, {
      concurrency,
      timeLimitMs,
      signal,
      onSample,
      onProgress: terminal.progressBar(),
    });
  } catch (error) {
    if (signal.aborted) return { ...search.result, stoppedBy: null };
    throw error;
  } finally {
    await save?.();
  }
}
