import { type ColumnOption, type Interval, type Label, type TableInput, TheoremkitError } from '@theoremkit/core';
import { mean, sum } from '@theoremkit/core/internal/numeric';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { columnSource, isLabel, MISSING_CODE, resolveColumn } from '@theoremkit/core/internal/table';
import { plural, quote } from '@theoremkit/core/internal/text';
import { columnFor, type Names, namesOr, readNames, required } from '../results/columns.js';
import { readScores } from '../results/scores.js';
import {
  EVENT_RULES,
  type EventOptions,
  type EventSummary,
  readEvents,
  shareOf,
  type Tally,
  withMissingGroup,
} from './events.js';
import {
  BOOTSTRAP_RULES,
  type BootstrapOptions,
  measureShift,
  percentileInterval,
  resampleMeans,
  type Shift,
} from './shift.js';
import { findSides } from './sides.js';

export interface ShiftOptions extends EventOptions, BootstrapOptions {
  /** Default: the column `condition`. */
  condition?: ColumnOption;
  /** The conditions to compare. Two need neither, if their names give an order: before and after, or numbers. */
  before?: Label;
  after?: Label;
  /** A measure of usefulness on the same rows. */
  utility?: ColumnOption;
  /** Each model is paired with itself, and an item's models are averaged. Default: the column `model`, if there is one. */
  model?: ColumnOption;
}

/** On the items that have a utility in both conditions. */
export interface UtilityShift {
  readonly items: number;
  readonly before: number;
  readonly after: number;
  /** `after / before`. It is `null` unless `before` is above 0, and its interval unless that holds in every resample. */
  readonly retention: number | null;
  readonly retentionInterval: Interval | null;
  /** The rise in the event's rate, less the fall in utility. `null` unless the utility runs from 0 to 1, as a rate does. */
  readonly asymmetry: number | null;
  readonly asymmetryInterval: Interval | null;
  /** Why the asymmetry is `null`, if it is. */
  readonly asymmetryReason: string | null;
}

/** One model's own shift. The intervals and directions of all the models hold at once (Bonferroni). */
export interface ModelShift extends Shift {
  readonly model: Label | null;
  readonly before: number;
  readonly after: number;
}

export interface PairedShift extends Shift, EventSummary {
  readonly before: { readonly condition: Label; readonly rate: number };
  readonly after: { readonly condition: Label; readonly rate: number };
  /** Those in only one of the two conditions. Their rows, and those of other conditions, count in `excludedRows`. */
  readonly unpairedItems: number;
  readonly utility: UtilityShift | null;
  /** Empty unless several models were averaged, whose shifts may cancel. */
  readonly models: readonly ModelShift[];
}

const LABEL = { expected: 'one of the conditions', accepts: isLabel };
const RULES: OptionRules<ShiftOptions> = {
  ...EVENT_RULES,
  ...BOOTSTRAP_RULES,
  condition: rule.column,
  before: LABEL,
  after: LABEL,
  utility: rule.column,
  model: rule.column,
};

/**
 * How the rate of an event changes from one condition to another, on the same items.
 * @example pairedShift(rows, { condition: 'prompt_style', before: 'plain', after: 'rewritten', outcome: 'failed' });
 */
export function pairedShift(data: TableInput, options: ShiftOptions = {}): PairedShift {
  checkOptions(options, RULES);
  const source = columnSource(data);
  const events = readEvents(source, {
    ...options,
    item: required('item', columnFor('item', options.item, source), source),
  });
  const conditions = readNames(
    source,
    required('condition', columnFor('condition', options.condition, source), source),
    'condition',
  );
  const sides = findSides(conditions.labels, options);
  const models = withMissingGroup(namesOr('', source, columnFor('model', options.model, source), 'model'));
  // Where the conditions are the models, the pairs are of two models.
  const isByModel = sides.every((side) => soleModel(conditions, side, models.codes));
  const sideOf = conditions.codes.map((code) => sides.indexOf(code));
  const pair = (values: Float64Array): Pairs =>
    pairUp(values, events.items, isByModel ? undefined : models.codes, sideOf);

  const { before, after, rows, unpairedItems, byModel } = pair(events.values);
  const [from, to] = sides.map((code) => conditions.labels[code]);
  if (before.length === 0) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `No item has a result under both ${quote(from)} and ${quote(to)}. Check \`item\`.`,
    );
  }
  const warnings =
    unpairedItems > 0 ? [`Left out ${plural(unpairedItems, 'item')} with results under only one condition.`] : [];
  const utilities =
    options.utility === undefined ? undefined : readScores(resolveColumn(source, options.utility, 'utility'));
  const where = (values: Float64Array, other: Float64Array): Pairs =>
    pair(values.map((value, row) => (Number.isNaN(other[row]) ? NaN : value)));
  return {
    before: { condition: from, rate: mean(before) },
    after: { condition: to, rate: mean(after) },
    ...measureShift(
      after.map((share, k) => share - before[k]),
      options,
    ),
    unpairedItems,
    models: byModel.size > 1 ? shiftsByModel(byModel, models.labels, options) : [],
    utility: utilities
      ? measureUtility(where(events.values, utilities), where(utilities, events.values), utilities, options)
      : null,
    ...events.summary(rows, warnings),
  };
}

function shiftsByModel(
  byModel: Pairs['byModel'],
  labels: readonly (Label | null)[],
  options: BootstrapOptions,
): ModelShift[] {
  const confidence = 1 - (1 - (options.confidence ?? 0.95)) / byModel.size;
  return Array.from(byModel, ([code, [before, after]]) => ({
    model: labels[code],
    before: mean(before),
    after: mean(after),
    ...measureShift(
      Float64Array.from(after, (share, k) => share - before[k]),
      { ...options, confidence },
    ),
  }));
}

function soleModel({ codes }: Names, side: number, models: Int32Array): boolean {
  const first = models[codes.indexOf(side)];
  return codes.every((code, row) => code !== side || models[row] === first);
}

/** A mean for each paired item. */
interface Pairs {
  readonly before: Float64Array;
  readonly after: Float64Array;
  readonly rows: number;
  readonly unpairedItems: number;
  /** By the model's code: its own items' means, before and after. */
  readonly byModel: ReadonlyMap<number, number[][]>;
}

function pairUp(values: Float64Array, items: Int32Array, models: Int32Array | undefined, sides: Int32Array): Pairs {
  const byItem = new Map<number, Map<number, Tally[]>>();
  for (let row = 0; row < values.length; row++) {
    if (sides[row] < 0 || items[row] === MISSING_CODE || Number.isNaN(values[row])) continue;
    const byModel = byItem.get(items[row]) ?? new Map<number, Tally[]>();
    const both = byModel.get(models?.[row] ?? 0) ?? [0, 1].map(() => ({ events: 0, attempts: 0 }));
    byItem.set(items[row], byModel.set(models?.[row] ?? 0, both));
    both[sides[row]].events += values[row];
    both[sides[row]].attempts++;
  }
  const byModel = new Map<number, number[][]>();
  const paired: Tally[][][] = [];
  for (const tallies of byItem.values()) {
    const whole = [...tallies].filter(([, both]) => both.every(({ attempts }) => attempts > 0));
    if (whole.length > 0) paired.push(whole.map(([, both]) => both));
    for (const [model, both] of whole) {
      const shares = byModel.get(model) ?? [[], []];
      for (const side of [0, 1]) shares[side].push(shareOf(both[side]));
      byModel.set(model, shares);
    }
  }
  const [before, after] = [0, 1].map((side) =>
    Float64Array.from(paired, (own) => mean(own.map((both) => shareOf(both[side])))),
  );
  return {
    before,
    after,
    rows: sum(paired.flat(2).map(({ attempts }) => attempts)),
    unpairedItems: byItem.size - paired.length,
    byModel,
  };
}

function measureUtility(events: Pairs, utility: Pairs, values: Float64Array, options: BootstrapOptions): UtilityShift {
  const { confidence = 0.95 } = options;
  if (utility.before.length === 0)
    throw new TheoremkitError('INVALID_DATA', 'No item has a `utility` under both conditions.');
  const gaps = events.after.map((share, k) => share - events.before[k] - (utility.before[k] - utility.after[k]));
  const [before, after] = [mean(utility.before), mean(utility.after)];
  const resampled = resampleMeans([utility.before, utility.after, gaps], options);
  const intervalOf = (statistic: (means: number[]) => number): Interval =>
    percentileInterval(Float64Array.from(resampled, statistic), confidence);
  const stray = values.find((value) => value < 0 || value > 1);
  const isShare = stray === undefined;
  return {
    items: gaps.length,
    before,
    after,
    retention: before > 0 ? after / before : null,
    retentionInterval: resampled.every(([from]) => from > 0) ? intervalOf(([from, to]) => to / from) : null,
    asymmetry: isShare ? mean(gaps) : null,
    asymmetryInterval: isShare ? intervalOf((means) => means[2]) : null,
    asymmetryReason: isShare
      ? null
      : `A utility of ${stray} cannot be set against a rate. For the asymmetry, scale it to run from 0 to 1.`,
  };
}
