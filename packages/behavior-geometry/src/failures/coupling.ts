import type { ColumnOption, TableInput } from '@theoremkit/core';
import { mean } from '@theoremkit/core/internal/numeric';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { columnSource, findName } from '@theoremkit/core/internal/table';
import { readNames, required } from '../results/columns.js';
import { matchBehaviours, requireSameLabels } from './behaviours.js';
import { type EventSummary, noRows, readItems, sharesOf, tallyGroups } from './events.js';
import { BOOTSTRAP_RULES, type BootstrapOptions, measureShift, type Shift } from './shift.js';

/** The three columns hold labels of one kind. By default they have these names. */
export interface CouplingOptions extends BootstrapOptions {
  /** The behaviour that the explanation claims. */
  explanation?: ColumnOption;
  /** What the explaining model itself does. */
  self?: ColumnOption;
  /** What the model does whose explanations it was trained on. */
  target?: ColumnOption;
  /** Rows that share it are attempts at one item. Default: the column `item`. Without one, each row is an item. */
  item?: ColumnOption;
  /** The columns spell each behaviour alike, even if one has labels that the others lack. */
  sameLabels?: boolean;
}

/** A paired shift from `targetAccuracy` to `selfAccuracy`. */
export interface Coupling extends Omit<Shift, 'shift'>, Omit<EventSummary, 'event'> {
  /** `selfAccuracy − targetAccuracy` */
  readonly coupling: number;
  readonly selfAccuracy: number;
  readonly targetAccuracy: number;
  /** How often the two behaviours agree. The coupling cannot exceed the rest. */
  readonly agreement: number;
}

const RULES: OptionRules<CouplingOptions> = {
  ...BOOTSTRAP_RULES,
  explanation: rule.column,
  self: rule.column,
  target: rule.column,
  item: rule.column,
  sameLabels: rule.boolean,
};
const ROLES = ['explanation', 'self', 'target'] as const;

/**
 * Whether a model's explanations describe its own behaviour better than that of the model they were learnt from.
 * @example coupling(rows, { explanation: 'claimed', self: 'own_answer', target: 'teacher_answer' });
 */
export function coupling(data: TableInput, options: CouplingOptions = {}): Coupling {
  checkOptions(options, RULES);
  const source = columnSource(data);
  if (source.rowCount === 0) throw noRows();
  const columns = matchBehaviours(
    ROLES.map((role) => readNames(source, required(role, options[role] ?? findName(role, source.names), source), role)),
  );
  const [explanation, self, target] = columns;
  const { codes: items, doubts } = readItems(source, options.item);
  const everyRow = new Int32Array(source.rowCount);
  const [own, learnt, alike] = [
    [explanation, self],
    [explanation, target],
    [self, target],
  ].map(([one, other]) => {
    const values = new Float64Array(source.rowCount).map((_, row) =>
      columns.some(({ codes }) => codes[row] < 0)
        ? NaN
        : Number(one.keys[one.codes[row]] === other.keys[other.codes[row]]),
    );
    const { groups, rows } = tallyGroups({ values, items }, everyRow);
    return { shares: sharesOf(groups[0]), rows };
  });
  if (!options.sameLabels) requireSameLabels(columns, ROLES);
  const { shift, ...test } = measureShift(
    Float64Array.from(own.shares, (share, k) => share - learnt.shares[k]),
    options,
  );
  return {
    coupling: shift,
    selfAccuracy: mean(own.shares),
    targetAccuracy: mean(learnt.shares),
    agreement: mean(alike.shares),
    ...test,
    confidence: options.confidence ?? 0.95,
    rows: own.rows,
    excludedRows: source.rowCount - own.rows,
    warnings: doubts,
  };
}
