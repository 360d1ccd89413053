import type { ColumnSchema, Envelope, Label, Predicate, TableInput } from '@theoremkit/core';
import {
  checkOptions,
  conjunctionToText,
  freeze,
  labelToJavaScript,
  labelToSql,
  labelToText,
  openStored,
  predicateToJavaScript,
  predicateToSql,
  predictionToSql,
  printable,
  rule,
} from '@theoremkit/core/internal';
import { type ModelHead, readCondition, readHead, readList, readRows, toModule } from './binary-model.js';

export const RULE_SET_FORMAT = { format: 'theoremkit/rule-set', version: 1 } as const;

interface RuleSetParts<L extends Label> extends ModelHead<L> {
  readonly rules: readonly (readonly Predicate[])[];
}

/** A rule set as JSON. */
export type StoredRuleSet<L extends Label = Label> = Envelope<'theoremkit/rule-set'> & RuleSetParts<L>;

/** Answers yes when any of its rules holds. It is read-only, and comes from `fitRuleSet` or {@link RuleSet.fromJSON}. */
export class RuleSet<L extends Label = Label> {
  /** The name of what it predicts. */
  readonly target: string;
  /** What it answers for no and for yes. */
  readonly classes: readonly [no: L, yes: L];
  /** The columns that it tests. Data to predict needs these and no others. */
  readonly features: readonly ColumnSchema[];
  /** A rule holds when all of its conditions do. */
  readonly rules: readonly (readonly Predicate[])[];

  private constructor({ target, classes, features, rules }: RuleSetParts<L>) {
    this.target = target;
    this.classes = classes;
    this.features = features;
    this.rules = rules;
    freeze(this);
  }

  /**
   * Restores a rule set from what {@link toJSON} gave, parsed or as text.
   * @throws TheoremkitError if it is damaged, or of a newer version.
   */
  static fromJSON<L extends Label = Label>(stored: unknown): RuleSet<L> {
    const fields = openStored(stored, RULE_SET_FORMAT);
    const head = readHead(fields) as ModelHead<L>;
    const rules = readList(fields.rules, 'rules').map((conditions, k) =>
      readList(conditions, `rules[${k}]`).map((condition, i) => readCondition(condition, `rules[${k}][${i}]`, head)),
    );
    return new RuleSet({ ...head, rules });
  }

  /** One label for each row. */
  predict(data: TableInput): L[] {
    return this.firstRules(data).map((first) => this.classes[Number(first !== null)]);
  }

  /** For each row, the index of the first rule that holds, or `null` if none does. */
  firstRules(data: TableInput): (number | null)[] {
    const { rowCount, testOf } = readRows(this, data);
    const tests = this.rules.map((conditions) => conditions.map(testOf));
    return Array.from({ length: rowCount }, (_, row) => {
      const first = tests.findIndex((conditions) => conditions.every((holds) => holds(row)));
      return first < 0 ? null : first;
    });
  }

  /** A standard SQL `CASE` expression or, given a `table` or `schema.table`, a query that adds the column `prediction` to it. */
  toSQL(options: { table?: string } = {}): string {
    checkOptions(options, { table: rule.text });
    const [no, yes] = this.classes.map(labelToSql);
    const cases = this.rules.map(
      (conditions) => `  WHEN ${conditions.map(predicateToSql).join(' AND ') || 'TRUE'} THEN ${yes}`,
    );
    const lines = cases.length > 0 ? ['CASE', ...cases, `  ELSE ${no}`, 'END'] : [no];
    return predictionToSql((indent) => lines.join(`\n${indent}`), options.table);
  }

  /** The source of an ES module with no imports that exports `predict(row)`. */
  toJavaScript(): string {
    const [no, yes] = this.classes.map(labelToJavaScript);
    const tests = this.rules.map((conditions) => {
      const parts = conditions.map(predicateToJavaScript).map((part) => (part.includes('||') ? `(${part})` : part));
      return `if (${parts.join(' && ') || 'true'}) return ${yes};`;
    });
    return toModule(this, [...tests, `return ${no};`]);
  }

  toString(): string {
    const [no, yes] = this.classes.map(labelToText);
    const texts = this.rules.map(conjunctionToText);
    const target = printable(this.target);
    if (texts.length === 0 || texts.includes('')) return `${target}: always ${texts.length === 0 ? no : yes}`;
    return [
      `${target}: ${yes} if`,
      ...texts.map((text, k) => `${k === 0 ? '    ' : '  or'} ${text}`),
      `otherwise ${no}`,
    ].join('\n');
  }

  toJSON(): StoredRuleSet<L> {
    const { target, classes, features, rules } = this;
    return structuredClone({ ...RULE_SET_FORMAT, target, classes, features, rules });
  }
}
