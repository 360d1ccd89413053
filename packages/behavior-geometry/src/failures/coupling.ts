import type { ColumnOption, Label, TableInput } from '@theoremkit/core';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { columnSource, findName, foldCaseAndSpacing, labelToNumber } from '@theoremkit/core/internal/table';
import { quoteList } from '@theoremkit/core/internal/text';
import { readNames, required } from '../results/columns.js';
import { mean } from '../statistics/mean.js';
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
};

/**
 * Whether a model's explanations describe its own behaviour better than that of the model they were learnt from.
 * @example coupling(rows, { explanation: 'claimed', self: 'own_answer', target: 'teacher_answer' });
 */
export function coupling(data: TableInput, options: CouplingOptions = {}): Coupling {
  checkOptions(options, RULES);
  const source = columnSource(data);
  if (source.rowCount === 0) throw noRows();
  const columns = (['explanation', 'self', 'target'] as const).map((option) => {
    const { codes, labels } = readNames(
      source,
      required(option, options[option] ?? findName(option, source.names), source),
      option,
    );
    return { codes, keys: labels.map(behaviourKey) };
  });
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
  const { shift, ...test } = measureShift(
    Float64Array.from(own.shares, (share, k) => share - learnt.shares[k]),
    options,
  );
  const claims = new Set(explanation.keys);
  const strange = Object.entries({ self, target })
    .filter(([, { keys }]) => !keys.some((key) => claims.has(key)))
    .map(
      ([option, { keys }]) =>
        `\`explanation\` has ${quoteList(explanation.keys, 3)} and \`${option}\` has ${quoteList(keys, 3)}, so they never match. Spell them alike.`,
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
    warnings: [...doubts, ...strange],
  };
}

/** One column may have "Yes" or 1 where another has "yes" or "1.0". */
function behaviourKey(label: Label): string {
  const number = labelToNumber(label);
  return Number.isNaN(number) ? foldCaseAndSpacing(String(label)) : String(number);
}
