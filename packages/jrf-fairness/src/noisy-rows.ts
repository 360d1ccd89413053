import {
  type CategoricalColumn,
  type ColumnOption,
  type Label,
  type Positive,
  TheoremkitError,
} from '@theoremkit/core';
import {
  asCategorical,
  asYesNo,
  type ColumnSource,
  checkValue,
  findName,
  labelToText,
  MISSING_CODE,
  type OptionRules,
  plural,
  quote,
  quoteList,
  resolveColumn,
  resolveWeights,
  rule,
  sum,
  takeRows,
  type YesNoColumn,
} from '@theoremkit/core/internal';
import { type Estimator, type Measure, RATES_OF } from './measures.js';
import { type Channel, noiseless, openChannel } from './noise/channel.js';
import { NOISE_RULE, type Noise } from './noise/models.js';
import { checkValueCount } from './noise/transitions.js';
import { sortedValues } from './sorted-values.js';

/** What measuring and training both need to know. */
export interface NoisyOptions {
  /** The groups, as recorded. Rows without one are left out and counted in `excludedRows`. */
  protected: ColumnOption;
  /** How the recorded groups differ from the true ones. */
  groupNoise: Noise;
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
  groupNoise: NOISE_RULE,
  labelNoise: NOISE_RULE,
  measure: rule.oneOf(...Object.keys(RATES_OF)),
  estimator: rule.oneOf('exact', 'paper'),
  weights: rule.column,
  weightsAreCounts: rule.boolean,
};

/** A yes-or-no column that may be noisy. */
export interface LabelColumn extends YesNoColumn {
  readonly values: CategoricalColumn;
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
  /** `2 · group + label` for each row. Without labels, every label is 0. */
  readonly cellOf: Int32Array;
  /** They add up to 1. */
  readonly shares: Float64Array;
  readonly weighted: boolean;
  readonly weightsAreCounts: boolean;
  /** How many rows of equal weight would hold as much evidence. */
  readonly effectiveRows: number;
  readonly channels: Channels;
  readonly measure: Measure;
  readonly estimator: Estimator;
  readonly warnings: readonly string[];
}

/** `hasRest` says whether a row has whatever else the caller needs of it. */
export function readNoisyRows(
  source: ColumnSource,
  options: NoisyOptions,
  labels: LabelColumn | undefined,
  hasRest: (row: number) => boolean = () => true,
): NoisyRows {
  const { measure = 'demographicParity', estimator = 'exact' } = options;
  checkValue('protected', options.protected, rule.column);
  checkValue('groupNoise', options.groupNoise, NOISE_RULE);
  if (estimator === 'paper' && measure !== 'demographicParity') {
    throw new TheoremkitError('INVALID_OPTION', `The \`estimator\` "paper" exists only for demographic parity.`);
  }
  const recorded = asCategorical(resolveColumn(source, oneColumn(options.protected, source), 'protected'));
  const kept = rowsWhere(
    source,
    (row) => recorded.codes[row] !== MISSING_CODE && labels?.flags[row] !== -1 && hasRest(row),
  );
  const groups = sortedValues(takeRows(recorded, kept));
  checkValueCount(groups.name, groups.categories);

  const cellOf = new Int32Array(kept.length);
  for (let i = 0; i < kept.length; i++) cellOf[i] = 2 * groups.codes[i] + (labels ? labels.flags[kept[i]] : 0);
  const channels = {
    group: openChannel(options.groupNoise, { column: groups.name, labels: groups.categories, subject: '`groupNoise`' }),
    label: labelChannel(labels, options.labelNoise),
  };
  return {
    kept,
    excludedRows: source.rowCount - kept.length,
    groups,
    cellOf,
    ...weigh(source, options, kept),
    channels,
    measure,
    estimator,
    warnings: [...(labels?.warnings ?? []), ...Object.values(channels).flatMap(reversalWarning)],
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
  return { ...asYesNo(values, positive), values };
}

export function checkHasRows(source: ColumnSource): ColumnSource {
  if (source.rowCount > 0) return source;
  throw new TheoremkitError('INVALID_DATA', 'The data has no rows.');
}

/** Other libraries take a list of protected columns, so a list of names is read as that and not as values. */
export function oneColumn(given: ColumnOption, { names, rowCount }: ColumnSource): ColumnOption {
  const isName = (item: unknown): boolean => typeof item === 'string' && findName(item, names) !== undefined;
  if (!Array.isArray(given) || given.length === rowCount || given.length === 0 || !given.every(isName)) return given;
  if (given.length === 1) return given[0];
  throw new TheoremkitError(
    'INVALID_OPTION',
    `\`protected\` must be one column, got ${quoteList(given)}. Join them into one, and give the noise of the joined values.`,
  );
}

function rowsWhere({ rowCount }: ColumnSource, isComplete: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (isComplete(row)) rows[count++] = row;
  if (count > 0) return rows.subarray(0, count);
  throw new TheoremkitError('INVALID_DATA', `Each of the ${plural(rowCount, 'row')} lacks a group, outcome or label.`);
}

function labelChannel(labels: LabelColumn | undefined, model: Noise | undefined): Channel {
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

function weigh(
  source: ColumnSource,
  { weights: column, weightsAreCounts = false }: NoisyOptions,
  kept: Int32Array,
): Pick<NoisyRows, 'shares' | 'weighted' | 'weightsAreCounts' | 'effectiveRows'> {
  if (column === undefined) {
    if (weightsAreCounts) throw new TheoremkitError('INVALID_OPTION', '`weightsAreCounts` needs `weights`.');
    const shares = new Float64Array(kept.length).fill(1 / kept.length);
    return { shares, weighted: false, weightsAreCounts, effectiveRows: kept.length };
  }
  const weights = resolveWeights(source, column, kept);
  const bad = weightsAreCounts ? weights.findIndex((weight) => !Number.isSafeInteger(weight)) : -1;
  if (bad >= 0) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `\`weightsAreCounts\` needs whole numbers, but row ${kept[bad] + 1} has ${weights[bad]}.`,
    );
  }
  const total = sum(weights);
  const shares = weights.map((weight) => weight / total);
  const effectiveRows = weightsAreCounts ? total : 1 / sum(shares.map((share) => share * share));
  return { shares, weighted: true, weightsAreCounts, effectiveRows };
}

/** Such noise can be undone, but is more often the chance of a right value given by mistake. */
function reversalWarning({ column, labels, matrix }: Channel): string[] {
  const reversed = matrix.findIndex((row, i) => matrix.some((other) => other[i] > row[i]));
  if (reversed < 0) return [];
  return [
    `By the noise given for ${quote(column)}, another value is recorded as ${labelToText(labels[reversed])} more often than that value itself is. Check that the rates are those of wrong records.`,
  ];
}
