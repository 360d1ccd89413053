import {
  type CategoricalColumn,
  type ColumnOption,
  type Label,
  type Matrix,
  type Positive,
  TheoremkitError,
} from '@theoremkit/core';
import {
  asCategorical,
  asYesNo,
  type ColumnSource,
  checkValue,
  type OptionRules,
  plural,
  quote,
  quoteList,
  resolveColumn,
  rule,
  type YesNoColumn,
} from '@theoremkit/core/internal';
import type { Weighing } from './gap/cells.js';
import type { Pooling } from './groups/intersections.js';
import { type GroupProbabilities, PROBABILITIES_RULE, probableGroups } from './groups/probabilities.js';
import { GROUP_NOISE_RULE, type GroupNoise } from './groups/protected.js';
import { recordedGroups } from './groups/recorded.js';
import type { Verified } from './groups/verified.js';
import { type Estimator, type Measure, RATES_OF } from './measures.js';
import { type Channel, noiseless, openChannel } from './noise/channel.js';
import { NOISE_RULE, type Noise } from './noise/models.js';
import { sortedValues } from './sorted-values.js';
import { weigh } from './weigh.js';

/** What measuring and training both need to know. */
export interface NoisyOptions {
  /**
   * The groups, as recorded: a column, or the names of several, whose intersections are compared. Rows without a
   * group are left out and counted in `excludedRows`.
   */
  protected?: ColumnOption;
  /** How the recorded groups differ from the true ones. Give this or `groupProbabilities`. */
  groupNoise?: GroupNoise;
  /** Each row's chance of being in each group, such as BISG gives. Any `protected` columns are then taken as exact. */
  groupProbabilities?: GroupProbabilities;
  /** How the recorded labels differ from the true ones. Default: not at all. */
  labelNoise?: Noise;
  /** Default: `'demographicParity'`. */
  measure?: Measure;
  /** Default: `'exact'`. */
  estimator?: Estimator;
  /** Default: 1 for every row. */
  weights?: ColumnOption;
  /** A weight of 3 is three people observed, not one who stands for three, as in a survey. Default: `false`. */
  weightsAreCounts?: boolean;
}

export const NOISY_RULES: OptionRules<NoisyOptions> = {
  protected: rule.column,
  groupNoise: GROUP_NOISE_RULE,
  groupProbabilities: PROBABILITIES_RULE,
  labelNoise: NOISE_RULE,
  measure: rule.oneOf(...Object.keys(RATES_OF)),
  estimator: rule.oneOf('exact', 'independent', 'paper', 'weighted', 'regression'),
  weights: rule.column,
  weightsAreCounts: rule.boolean,
};

/** A yes-or-no column that may be noisy. */
export interface LabelColumn extends YesNoColumn {
  readonly values: CategoricalColumn;
  /** As the caller gave it. */
  readonly option: ColumnOption;
}

export interface Channels {
  readonly group: Channel;
  /** Over no and yes, in that order. */
  readonly label: Channel;
}

/** The rows that can be used, by recorded group and label. */
export interface NoisyRows {
  /** Where they are in the caller's data. */
  readonly kept: Int32Array;
  readonly excludedRows: number;
  readonly groups: CategoricalColumn;
  readonly poolings: readonly Pooling[];
  /** `2 · group + label` for each row. Without labels, every label is 0. */
  readonly cellOf: Int32Array;
  /** They add up to 1. */
  readonly shares: Float64Array;
  readonly weighted: boolean;
  readonly weightsAreCounts: boolean;
  /** How many rows of equal weight would hold as much evidence. */
  readonly effectiveRows: number;
  readonly labelChannel: Channel;
  /** @throws TheoremkitError if the matrix cannot be undone, which verified rows with outcomes do not need. */
  groupChannel(): Channel;
  readonly verified: Verified | null;
  /** A row for each of these rows, and a column for each group. */
  readonly probabilities: Matrix | null;
  readonly measure: Measure;
  readonly estimator: Estimator;
  readonly warnings: readonly string[];
}

/** What is audited, if that is a column, also tells the data's own rows from those of a verified sample. */
export type RowOptions = NoisyOptions & { outcome?: ColumnOption; scores?: ColumnOption };

/** One way in which groups can be given. */
export interface Grouping {
  isKnown(row: number): boolean;
  read(
    kept: Int32Array,
    weighing: Weighing,
    openLabels: (model: Noise | undefined) => Channel,
  ): Pick<
    NoisyRows,
    'groups' | 'poolings' | 'groupChannel' | 'labelChannel' | 'verified' | 'probabilities' | 'warnings'
  >;
}

/** `hasRest` says whether a row has whatever else the caller needs of it. */
export function readNoisyRows(
  source: ColumnSource,
  options: RowOptions,
  labels: LabelColumn | undefined,
  hasRest: (row: number) => boolean = () => true,
): NoisyRows {
  const { measure = 'demographicParity', estimator = 'exact' } = options;
  checkMethod(options);
  const grouping =
    options.groupProbabilities === undefined
      ? recordedGroups(source, options, labels)
      : probableGroups(source, options);
  const kept = rowsWhere(source, (row) => grouping.isKnown(row) && labels?.flags[row] !== -1 && hasRest(row));
  const weighing = weigh(source, options, kept);
  const read = grouping.read(kept, weighing, (model) => openLabels(labels, model));

  const { codes } = read.groups;
  const cellOf = new Int32Array(kept.length);
  for (let i = 0; i < kept.length; i++) cellOf[i] = 2 * codes[i] + (labels ? labels.flags[kept[i]] : 0);
  return {
    kept,
    excludedRows: source.rowCount - kept.length,
    ...read,
    cellOf,
    ...weighing,
    measure,
    estimator,
    warnings: [...(labels?.warnings ?? []), ...read.warnings],
  };
}

export function readLabels(
  source: ColumnSource,
  column: ColumnOption,
  option: string,
  positive: Positive | undefined,
): LabelColumn {
  checkValue(option, column, rule.column);
  const values = asCategorical(resolveColumn(source, column, option));
  return { ...asYesNo(values, positive), values, option: column };
}

export function checkHasRows(source: ColumnSource): ColumnSource {
  if (source.rowCount > 0) return source;
  throw new TheoremkitError('INVALID_DATA', 'The data has no rows.');
}

function checkMethod(options: NoisyOptions): void {
  const { measure = 'demographicParity', estimator = 'exact' } = options;
  const has = (option: keyof NoisyOptions): boolean => options[option] !== undefined;
  const byChances = estimator === 'weighted' || estimator === 'regression';
  const problem = [
    has('groupNoise') === has('groupProbabilities') &&
      'Give either `groupNoise`, how often the `protected` groups are wrong, or `groupProbabilities`.',
    has('groupNoise') && !has('protected') && '`groupNoise` needs `protected`, the groups as recorded.',
    estimator === 'paper' &&
      measure !== 'demographicParity' &&
      'The `estimator` "paper" exists only for demographic parity.',
    estimator !== 'exact' &&
      byChances !== has('groupProbabilities') &&
      `The \`estimator\` ${quote(estimator)} needs ${byChances ? '`groupProbabilities`' : '`groupNoise`'}.`,
  ].find(Boolean);
  if (problem) throw new TheoremkitError('INVALID_OPTION', problem);
}

function rowsWhere({ rowCount }: ColumnSource, isComplete: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (isComplete(row)) rows[count++] = row;
  if (count > 0) return rows.subarray(0, count);
  throw new TheoremkitError('INVALID_DATA', `Each of the ${plural(rowCount, 'row')} lacks a group, outcome or label.`);
}

function openLabels(labels: LabelColumn | undefined, model: Noise | undefined): Channel {
  if (!labels || !model) return noiseless(labels?.name ?? '', labels?.classes ?? [false, true]);
  const { categories } = sortedValues(labels.values);
  const isYes = (label: Label): boolean => labels.positive.includes(label);
  if (categories.length === 2 && isYes(categories[0]) !== isYes(categories[1])) {
    const noThenYes = isYes(categories[0]) ? categories.toReversed() : categories;
    return openChannel(model, { column: labels.name, labels: noThenYes, subject: '`labelNoise`' });
  }
  throw new TheoremkitError(
    'INVALID_DATA',
    `\`labelNoise\` needs labels of one value for yes and one for no, but ${quote(labels.name)} has ${quoteList(categories)}.`,
  );
}
