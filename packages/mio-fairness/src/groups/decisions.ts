import {
  type Column,
  type ColumnOption,
  type Label,
  type Positive,
  type TableInput,
  TheoremkitError,
} from '@theoremkit/core';
import {
  asCategorical,
  asYesNo,
  checkValue,
  columnSource,
  exactlySummable,
  labelledRows,
  MISSING_CODE,
  type OptionRules,
  POSITIVE_RULE,
  plural,
  quote,
  requireName,
  resolveColumn,
  resolveWeights,
  rule,
  takeRows,
  type YesNoColumn,
} from '@theoremkit/core/internal';
import type { Levels } from './levels.js';
import {
  PROTECTED_RULES,
  type ProtectedOptions,
  protectedColumns,
  protectedLevels,
  protectedWarnings,
} from './protected.js';

/** The decisions to look at, and who they are about. */
export interface DecisionOptions extends ProtectedOptions {
  /** The decision: a model's predictions, or what people decided. Rows without it are counted in `excludedRows`. */
  outcome: ColumnOption;
  /** The outcome that counts as a yes, or several. It can be left out for 0/1, true/false and yes/no. */
  positive?: Positive;
  /** What the right decision was, for error rates. Rows without it are counted in `excludedRows`. */
  truth?: ColumnOption;
  /** The same as `positive`, for `truth`. Default: `positive`, if `truth` has those values. */
  truthPositive?: Positive;
  /** How much each row counts. Default: 1 for every row. */
  weights?: ColumnOption;
}

/** For results that say how sure they are. */
export interface UncertaintyOptions {
  /** Of the intervals. Default: 0.95. */
  confidence?: number;
  /**
   * Whether a row of weight 3 is three people observed. By default it is one who stands for three, as in a survey,
   * which gives the same rates but wider intervals.
   */
  weightsAreCounts?: boolean;
}

export const DECISION_RULES: OptionRules<DecisionOptions> = {
  ...PROTECTED_RULES,
  outcome: rule.column,
  positive: POSITIVE_RULE,
  truth: rule.column,
  truthPositive: POSITIVE_RULE,
  weights: rule.column,
};

export const UNCERTAINTY_RULES: OptionRules<UncertaintyOptions> = {
  confidence: rule.confidence,
  weightsAreCounts: rule.boolean,
};

/** A column, and its values that count as a yes. */
export interface YesValues {
  readonly name: string;
  readonly positive: readonly Label[];
}

/** The rows that have a decision. Their flags are 0 or 1. */
export interface Decisions {
  readonly attributes: readonly Levels[];
  readonly outcome: YesNoColumn;
  readonly truth: YesNoColumn | undefined;
  readonly weights: Float64Array;
  /** Whether a weight is a number of people observed, as it is when there are no weights. */
  readonly counted: boolean;
  readonly weighted: boolean;
  readonly excludedRows: number;
  readonly warnings: readonly string[];
}

export function readDecisions(data: TableInput, options: DecisionOptions & UncertaintyOptions): Decisions {
  checkValue('outcome', options.outcome, rule.column);
  const source = columnSource(data);
  if (source.rowCount === 0) throw new TheoremkitError('INVALID_DATA', 'The data has no rows.');
  const columns = protectedColumns(source, options.protected);
  const outcomes = asCategorical(resolveColumn(source, options.outcome, 'outcome'));
  const truths = options.truth === undefined ? undefined : asCategorical(resolveColumn(source, options.truth, 'truth'));
  if (!truths && options.truthPositive !== undefined) {
    throw new TheoremkitError('INVALID_OPTION', '`truthPositive` needs `truth`.');
  }
  const rows = truths
    ? labelledRows(outcomes).filter((row) => truths.codes[row] !== MISSING_CODE)
    : labelledRows(outcomes);
  if (rows.length === 0) {
    throw new TheoremkitError('INVALID_DATA', `No row has both ${quote(outcomes.name)} and ${quote(truths?.name)}.`);
  }
  const excludedRows = source.rowCount - rows.length;
  const keep = <Kind extends Column>(column: Kind): Kind => (excludedRows > 0 ? takeRows(column, rows) : column);

  const outcome = asYesNo(keep(outcomes), options.positive);
  const shared = outcome.positive.every((label) => truths?.categories.includes(label)) ? options.positive : undefined;
  const truth = truths && asYesNo(keep(truths), options.truthPositive ?? shared, 'truthPositive');
  const given = options.weights === undefined ? undefined : resolveWeights(source, options.weights, rows);
  if (given && options.weightsAreCounts) checkCounts(given, rows);
  const weights = rowWeights(given, rows.length);
  const categorical = options.categorical?.map((name) => requireName(name, source.names, 'categorical'));
  const attributes = protectedLevels(columns.map(keep), weights, { ...options, categorical });
  const warnings = [...outcome.warnings, ...(truth?.warnings ?? []), ...protectedWarnings(attributes)];
  if (excludedRows > 0) {
    const lacking = truths ? `${quote(outcomes.name)} or ${quote(truths.name)}` : quote(outcomes.name);
    warnings.push(`Left out ${plural(excludedRows, 'row')} with no value for ${lacking}.`);
  }
  return {
    attributes,
    outcome,
    truth,
    weights,
    counted: !given || !!options.weightsAreCounts,
    weighted: !!given,
    excludedRows,
    warnings,
  };
}

export function rowWeights(given: Float64Array | undefined, rowCount: number): Float64Array {
  return given ? exactlySummable(given) : new Float64Array(rowCount).fill(1);
}

const LARGEST_COUNT = 1e9;

function checkCounts(weights: Float64Array, rows: Int32Array): void {
  const bad = weights.findIndex((weight) => !Number.isInteger(weight) || weight > LARGEST_COUNT);
  if (bad < 0) return;
  throw new TheoremkitError(
    'INVALID_DATA',
    `\`weightsAreCounts\` needs whole numbers up to a billion, but row ${rows[bad] + 1} has ${weights[bad]}.`,
  );
}

/** What every result says of the rows it rests on. */
export interface DecisionSummary {
  readonly outcome: YesValues;
  readonly truth: YesValues | null;
  readonly rows: number;
  readonly excludedRows: number;
  /** Whether sizes are sums of weights, and not numbers of rows. */
  readonly weighted: boolean;
}

export function summarise({ outcome, truth, weights, weighted, excludedRows }: Decisions): DecisionSummary {
  const valuesOf = ({ name, positive }: YesNoColumn): YesValues => ({ name, positive: [...positive] });
  return {
    outcome: valuesOf(outcome),
    truth: truth ? valuesOf(truth) : null,
    rows: weights.length,
    excludedRows,
    weighted,
  };
}
