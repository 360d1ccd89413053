import { type ColumnOption, type Interval, type Label, type TableInput, TheoremkitError } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { columnSource, isLabel, MISSING_CODE, resolveColumn } from '@theoremkit/core/internal/table';
import { plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { columnFor, indexByName, type Names, nameKey, namesOr, readNames, required } from '../results/columns.js';
import { readScores } from '../results/scores.js';
import { mean } from '../statistics/mean.js';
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

export interface ShiftOptions extends EventOptions, BootstrapOptions {
  /** Default: the column `condition`. */
  condition?: ColumnOption;
  /** The conditions to compare. Default, if there are just two: in their order in the data. */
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
  /** The rise in the event's rate, less the fall in utility. */
  readonly asymmetry: number;
  readonly asymmetryInterval: Interval;
}

export interface PairedShift extends Shift, EventSummary {
  readonly before: { readonly condition: Label; readonly rate: number };
  readonly after: { readonly condition: Label; readonly rate: number };
  /** Those in only one of the two conditions. Their rows, and those of other conditions, count in `excludedRows`. */
  readonly unpairedItems: number;
  readonly utility: UtilityShift | null;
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
  const sides = findSides(conditions, options);
  const models = withMissingGroup(namesOr('', source, columnFor('model', options.model, source), 'model'));
  // Where the conditions are the models, the pairs are of two models.
  const isByModel = sides.every((side) => soleModel(conditions, side, models.codes));
  const pair = (values: Float64Array): Pairs =>
    pairUp(
      values,
      events.items,
      isByModel ? undefined : models.codes,
      conditions.codes.map((code) => sides.indexOf(code)),
    );

  const { before, after, rows, unpairedItems } = pair(events.values);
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
    utility: utilities
      ? measureUtility(where(events.values, utilities), where(utilities, events.values), options)
      : null,
    ...events.summary(rows, warnings),
  };
}

function findSides({ labels }: Names, { before, after }: ShiftOptions): number[] {
  const indexOf = indexByName(labels);
  const found = `The conditions are ${quoteList(labels)}.`;
  const [first, second] = Object.entries({ before, after }).map(([option, label]) => {
    const code = label === undefined ? undefined : indexOf.get(nameKey(label));
    if (code !== undefined || (label === undefined && labels.length === 2)) return code;
    const fault =
      label === undefined ? `Give \`${option}\`.` : `There is no condition ${quote(label)} for \`${option}\`.`;
    throw new TheoremkitError('INVALID_OPTION', `${fault} ${found}`);
  });
  const from = first ?? (second === 0 ? 1 : 0);
  if (from === second) throw new TheoremkitError('INVALID_OPTION', `\`before\` and \`after\` must differ. ${found}`);
  return [from, second ?? 1 - from];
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
  const paired = Array.from(byItem.values(), (byModel) =>
    [...byModel.values()].filter((both) => both.every(({ attempts }) => attempts > 0)),
  ).filter((own) => own.length > 0);
  const [before, after] = [0, 1].map((side) =>
    Float64Array.from(paired, (own) => mean(own.map((both) => shareOf(both[side])))),
  );
  return {
    before,
    after,
    rows: sum(paired.flat(2).map(({ attempts }) => attempts)),
    unpairedItems: byItem.size - paired.length,
  };
}

function measureUtility(events: Pairs, utility: Pairs, options: BootstrapOptions): UtilityShift {
  const { confidence = 0.95 } = options;
  if (utility.before.length === 0)
    throw new TheoremkitError('INVALID_DATA', 'No item has a `utility` under both conditions.');
  const gaps = events.after.map((share, k) => share - events.before[k] - (utility.before[k] - utility.after[k]));
  const [before, after] = [mean(utility.before), mean(utility.after)];
  const resampled = resampleMeans([utility.before, utility.after, gaps], options);
  const intervalOf = (statistic: (means: number[]) => number): Interval =>
    percentileInterval(Float64Array.from(resampled, statistic), confidence);
  return {
    items: gaps.length,
    before,
    after,
    retention: before > 0 ? after / before : null,
    retentionInterval: resampled.every(([from]) => from > 0) ? intervalOf(([from, to]) => to / from) : null,
    asymmetry: mean(gaps),
    asymmetryInterval: intervalOf((means) => means[2]),
  };
}
