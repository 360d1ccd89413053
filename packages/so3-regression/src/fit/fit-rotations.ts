import { createRandom, type TableInput, TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { columnSource, requireName } from '@theoremkit/core/internal/table';
import { formatQuantity } from '@theoremkit/core/internal/text';
import { Watch } from '@theoremkit/core/internal/work';
import { blocksOf } from '../basis/blocks.js';
import { evaluate } from '../basis/expansion.js';
import { contains, effectiveDimension, type Shape } from '../basis/shape.js';
import { followNames } from '../input/conventions.js';
import { type Outliers, outliersOf, outlierWarnings, stillBodies } from '../input/oddities.js';
import { readSample } from '../input/read-rotations.js';
import { checkRotations, columnsOf, type RotationColumns } from '../input/rotation-columns.js';
import { RotationModel } from '../model/rotation-model.js';
import { mean, type Sample, take } from '../sample.js';
import { errorInterval, lossOf } from './losses.js';
import { FIT_RULES, type FitRotationsOptions, type Settings, settingsOf } from './options.js';
import { otherConventions, otherReading } from './other-reading.js';
import type { RotationCandidate, RotationFit } from './result.js';
import { Search } from './search.js';
import { splitOf } from './split.js';
import { timeOrderOf } from './time-order.js';
import { beatsConstant, contestOf, verdictsOf } from './verdicts.js';

const LEAST_ROWS = 8;
/** The share of the progress that the main search takes. */
const SEARCHED = 0.9;

/**
 * Learns a number from the orientations of one or more bodies. Held-out rows choose the invariance, body order, bandwidth
 * and penalty, and the winner is fitted again to all rows.
 * @example fitRotations(rows, { target: 'energy', rotations: [{ quaternion: ['w', 'x', 'y', 'z'] }] }).model.predict(more);
 */
export function fitRotations(data: TableInput, options: FitRotationsOptions): RotationFit {
  checkOptions(options, FIT_RULES);
  checkValue('target', options.target, rule.column);
  checkRotations(options.rotations);
  const { confidence = 0.95 } = options;
  if (options.method === 'projection' && typeof options.penalty === 'number')
    throw new TheoremkitError('INVALID_OPTION', '`penalty` does not apply when `method` is projection.');
  const watch = new Watch<unknown>(options, {});
  const source = columnSource(data);
  if (source.rowCount === 0) throw new TheoremkitError('INVALID_DATA', 'The data has no rows.');
  const warnings: string[] = [];
  const rotations = options.rotations.map((rotation) => {
    const { form, names } = columnsOf(rotation);
    return followNames({ ...rotation, [form]: names.map((name) => requireName(name, source.names, form)) }, warnings);
  });
  checkRotations(rotations);
  const read = readSample(source, rotations, options.target, LEAST_ROWS);
  const test = readTest(options, rotations);
  const [outliers, still] = [outliersOf(read.targets), stillBodies(read)];
  warnings.push(...read.warnings, ...still, ...outlierWarnings(outliers, read.target));
  if (test) warnings.push(...outlierWarnings(test.outliers, read.target, 'test row'));

  const time = timeOrderOf(read, source);
  const split = splitOf(read, time, options);
  const [sample, isTail] = [split.sample, split.kind === 'tail'];
  if (time.isSeries && !isTail) warnings.push('The rows are a time series, which a random `split` flatters.');
  const settings = settingsOf(options, sample.count);
  const search = new Search(split, settings).run(watch, 0, SEARCHED);
  const hasLead = beatsConstant(contestOf(search), confidence);
  search.choose(hasLead);
  const { best } = search;
  const wasStopped = watch.stoppedBy !== null;
  const weights = search.refit();
  const shape = { invariant: best.invariant, bodyOrder: best.bodyOrder, bandwidth: best.bandwidth };
  const other = otherReading(
    search,
    still.length > 0 ? [] : otherConventions(rotations),
    (columns) => readSample(source, columns, options.target, LEAST_ROWS),
    { split, settings, confidence },
    [watch, SEARCHED],
  );
  if (other)
    warnings.push(`Read another way, the rotations give an invariant model that is as good or better. ${other.advice}`);
  else warnings.push(...searchWarnings(search, sample, settings));
  if (watch.stoppedBy) warnings.push('The search was stopped early, so a better model may exist.');

  return {
    model: new RotationModel({ target: read.target, rotations, ...shape, weights: [...weights] }),
    target: read.target,
    bodies: sample.bodies,
    rows: sample.count,
    excludedRows: source.rowCount - sample.count,
    method: settings.method,
    ...shape,
    penalty: penaltyOf(best.rate, sample.count),
    basisSize: best.basisSize,
    effectiveDimension: effectiveDimension(shape),
    verdicts: verdictsOf(search, settings, confidence, hasLead && !wasStopped && !other && still.length === 0),
    split: isTail ? 'tail' : 'random',
    grouped: split.kind === 'grouped',
    timeColumn: isTail ? time.timeColumn : null,
    heldOutRows: search.heldOut.count,
    heldOutError: Math.sqrt(best.loss.mean),
    constantError: Math.sqrt(search.constant.loss.mean),
    beatsConstant: hasLead,
    residualSignal: search.signals.length > 0,
    otherReading: other ? { rotations: other.rotations, heldOutError: other.heldOutError } : null,
    outliers,
    candidates: candidatesOf(search, sample.count, wasStopped),
    ...(test ? measure(test, shape, weights, mean(sample.targets), confidence) : { testError: null, test: null }),
    confidence,
    stoppedBy: watch.stoppedBy,
    warnings,
  };
}

function penaltyOf(rate: number | null | undefined, rows: number): number | null {
  return rate ? Number((rate * rows).toPrecision(12)) : null;
}

function candidatesOf({ constant, rungs, fits }: Search, rows: number, wasStopped: boolean): RotationCandidate[] {
  return [constant, ...rungs].map((rung) => {
    const { invariant, bodyOrder, bandwidth, basisSize, isTooLarge } = rung;
    const fit = [constant, ...fits].find((other) => contains(other, rung) && contains(rung, other));
    const reason = wasStopped && basisSize >= (fits.at(-1)?.basisSize ?? 0) ? 'stopped' : 'noGain';
    return {
      ...{ invariant, bodyOrder, bandwidth, basisSize },
      penalty: penaltyOf(fit?.rate, rows),
      heldOutError: fit ? Math.sqrt(fit.loss.mean) : null,
      skipped: fit ? null : isTooLarge ? 'size' : reason,
    };
  });
}

function searchWarnings({ signals, constant }: Search, { targets, count }: Sample, settings: Settings): string[] {
  const warnings: string[] = [];
  if (signals.length > 0) {
    const cure = count > settings.maxSize ? 'More rows, or a higher `maxSize`,' : 'More rows';
    warnings.push(`The residuals still depend on the orientations. ${cure} may give a better model.`);
  }
  if (settings.method === 'projection' && mean(targets) ** 2 > constant.loss.mean) {
    warnings.push(
      `Projection's error grows with the target's mean, ${formatQuantity(mean(targets))}. Subtract it, or use ridge.`,
    );
  }
  return warnings;
}

interface TestSample extends Sample {
  readonly excludedRows: number;
  readonly isSeries: boolean;
  readonly outliers: Outliers | null;
}

function readTest(
  { test, target }: FitRotationsOptions,
  rotations: readonly RotationColumns[],
): TestSample | undefined {
  if (test === undefined) return undefined;
  if (typeof target !== 'string')
    throw new TheoremkitError('INVALID_OPTION', '`test` needs `target` to name a column.');
  try {
    const source = columnSource(test);
    const read = readSample(source, rotations, target, 1);
    const { order, isSeries } = timeOrderOf(read, source);
    const rows = isSeries ? order : createRandom(0).shuffle(order);
    return {
      ...take(read, rows),
      excludedRows: source.rowCount - read.count,
      isSeries,
      outliers: outliersOf(read.targets),
    };
  } catch (cause) {
    if (!(cause instanceof TheoremkitError)) throw cause;
    throw new TheoremkitError(cause.code, `In \`test\`: ${cause.message}`, { cause });
  }
}

function measure(
  test: TestSample,
  shape: Shape,
  weights: Float64Array,
  center: number,
  confidence: number,
): Pick<RotationFit, 'testError' | 'test'> {
  const [predictions] = evaluate(blocksOf(test.bodies, shape), test, [weights]);
  const [loss, constant] = [predictions, center].map((guess) => lossOf(test.targets, guess, test.isSeries));
  return {
    testError: Math.sqrt(loss.mean),
    test: {
      rows: test.count,
      excludedRows: test.excludedRows,
      outliers: test.outliers,
      interval: errorInterval(loss, confidence),
      constantError: Math.sqrt(constant.mean),
      beatsConstant:
        weights.length > 1 &&
        beatsConstant({ ...test, constant, best: loss, predictions: () => [predictions], bases: 1 }, confidence),
    },
  };
}
