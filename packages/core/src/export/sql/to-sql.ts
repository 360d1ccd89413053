import { TheoremkitError } from '../../errors.js';
import { rule } from '../../options.js';
import type { Label } from '../../table/column.js';
import { formatDate } from '../../table/dates.js';
import { quote } from '../../text.js';
import { categoryLiterals, condition, type Logic, numberLiteral, type Operand } from '../condition.js';
import { commaSeparated, indent, type Lines, surround } from '../lines.js';
import { checkExport, EXPORT_RULES, SQL_DIALECTS, type SqlOptions } from '../options.js';
import type { Decision, Leaf, NetworkProgram, Program } from '../program.js';
import { readingsOf } from '../readings.js';
import { type Bindings, DIALECTS, type Dialect, PORTABLE } from './dialects.js';
import { EAST_ASIAN } from './fold-text.js';
import { nameToSql, textToSql } from './literals.js';
import { readCell } from './read-cell.js';

/** What the model's own part of the SQL is written with. */
interface Scope {
  readonly dialect: Dialect;
  readonly logic: Logic;
  readonly operands: readonly Operand[];
}

/** An expression for the prediction or, given a `table`, a query that adds it as a column. */
export function programToSql(program: Program, options: SqlOptions): string {
  checkExport(program, options, { ...EXPORT_RULES, dialect: rule.oneOf(...SQL_DIALECTS), table: rule.text });
  const { table, probabilities } = options;
  if (probabilities && table === undefined) {
    throw new TheoremkitError(
      'INVALID_OPTION',
      'In SQL, `probabilities` are columns of a query, so they need a `table`.',
    );
  }
  const dialect = options.dialect ? DIALECTS[options.dialect] : PORTABLE;
  const isEastAsian = EAST_ASIAN.test(JSON.stringify([program.features, program.classes]));
  const cells = readingsOf(program, options).map((reading) => ({
    reading,
    ...readCell(reading, dialect, isEastAsian),
  }));
  const expression = (classIndex?: number): Lines =>
    withValues(
      cells.map(({ reading, lines }) => [reading.variable, lines]),
      dialect,
      (values) => {
        const operands = cells.map((cell, i) => ({ ...cell, value: values[i] }));
        return answer(program, classIndex, { dialect, logic: logicOf(dialect), operands });
      },
    );
  if (table === undefined) return expression().join('\n');

  const shares = (probabilities ? program.classes : []).map((label, c) =>
    surround('', expression(c), ` AS ${nameToSql(`probability_${label}`, dialect)}`),
  );
  const columns = commaSeparated([...shares, surround('', expression(), ' AS prediction')]);
  const source = table.split('.').map((part) => nameToSql(part, dialect));
  return ['SELECT *,', ...indent(columns), `FROM ${source.join('.')};`].join('\n');
}

/** `body` gets an expression for each value: its name where the dialect can bind one, and otherwise all of it. */
function withValues(values: Bindings, { bind }: Dialect, body: (values: string[]) => Lines): Lines {
  if (bind && values.length > 0) return bind(values, (prefix) => body(values.map(([name]) => prefix + name)));
  return body(values.map(([, lines]) => lines.map((line) => line.trimStart()).join(' ')));
}

function logicOf({ timeLiteral }: Dialect): Logic {
  return {
    and: 'AND',
    or: 'OR',
    always: '1 = 1',
    never: '1 = 0',
    isMissing: (value) => `${value} IS NULL`,
    isPresent: (value) => `${value} IS NOT NULL`,
    among: (value, literals, negated) =>
      literals.length === 1
        ? `${value} ${negated ? '<>' : '='} ${literals[0]}`
        : `${value} ${negated ? 'NOT IN' : 'IN'} (${literals.join(', ')})`,
    time: timeLiteral ?? ((milliseconds) => `${milliseconds} /* ${formatDate(milliseconds)} */`),
  };
}

/** The predicted label or, given its index, the probability of one class. */
function answer(program: Program, classIndex: number | undefined, scope: Scope): Lines {
  const { dialect, logic, operands } = scope;
  const literal = (label: Label): string => {
    if (typeof label === 'boolean') return (dialect.truths ?? ['FALSE', 'TRUE'])[Number(label)];
    return typeof label === 'string' ? textToSql(label, dialect) : numberLiteral(label);
  };
  if (program.form === 'decision') {
    const leaf = ({ label, probabilities = [] }: Leaf): string =>
      classIndex === undefined ? literal(label) : probabilities[classIndex].toExponential();
    const decide = (decision: Decision): Lines => {
      if (!('cases' in decision)) return [leaf(decision)];
      const cases = decision.cases.flatMap(({ when, decision }) =>
        surround(`WHEN ${condition(when, operands, logic)} THEN `, decide(decision)),
      );
      const otherwise = leaf(decision.otherwise);
      return cases.length > 0 ? ['CASE', ...indent([...cases, `ELSE ${otherwise}`]), 'END'] : [otherwise];
    };
    return decide(program.root);
  }

  const [no, yes] = program.classes.map(literal);
  const verdict = (score: Lines, test: string): Lines => [
    ...surround('CASE WHEN ', score),
    `  ${test} THEN ${yes} ELSE ${no}`,
    'END',
  ];
  if (program.form === 'points') {
    const terms = program.items.map(
      ({ when, points }) => `+ CASE WHEN ${condition([when], operands, logic)} THEN ${points} ELSE 0 END`,
    );
    return verdict(['0', ...indent(terms)], `>= ${program.threshold}`);
  }
  return withLogit(program, scope, (logit) => {
    if (classIndex === undefined) return verdict(logit, '> 0');
    // Most databases make an error of an exponential that overflows or underflows.
    const against = surround(classIndex === 1 ? '-(' : '(', logit, ')');
    if (dialect === PORTABLE) return surround('1 / (1 + EXP(', against, '))');
    if (!dialect.bind) return surround('1 / (1 + EXP(LEAST(700, ', against, ')))');
    return withValues([['against', against]], dialect, ([z]) => [
      `CASE WHEN ${z} > 700 THEN 0 WHEN ${z} < -700 THEN 1 ELSE 1 / (1 + EXP(${z})) END`,
    ]);
  });
}

function withLogit(program: NetworkProgram, scope: Scope, body: (logit: Lines) => Lines): Lines {
  const { layers } = program;
  const { dialect } = scope;
  if (layers.length > 1 && !dialect.bind) {
    throw new TheoremkitError(
      'INVALID_OPTION',
      'A model with hidden layers needs a `dialect` other than mysql. Or export it as JavaScript or Python.',
    );
  }
  // Weights have exponents, which make them doubles and not decimals or integers.
  const from = (depth: number, termsOf: (weights: string[]) => Lines): Lines => {
    const { weights, biases } = layers[depth];
    const sums = biases.map((bias, unit) => [
      bias.toExponential(),
      ...indent(termsOf(weights.map((row) => row[unit].toExponential()))),
    ]);
    if (depth === layers.length - 1) return body(sums[0]);
    const units: Bindings = sums.map((sum, unit) => [`h${depth + 1}_${unit + 1}`, sum]);
    return withValues(units, dialect, (values) =>
      from(depth + 1, (next) =>
        values.map((value, i) => `+ CASE WHEN ${value} > 0 THEN ${next[i]} * ${value} ELSE 0 END`),
      ),
    );
  };
  return from(0, (weights) => inputTerms(program, weights, scope));
}

/** A term for each feature. It uses up `weights`, which has one for each input. */
function inputTerms({ features }: NetworkProgram, weights: string[], { dialect, logic, operands }: Scope): Lines {
  return features.flatMap(({ name, kind, categories = [], center = 0, scale = 1 }, i) => {
    const { value } = operands[i];
    if (kind === 'date' && dialect === PORTABLE) {
      throw new TheoremkitError(
        'INVALID_OPTION',
        `The model weighs the date ${quote(name)}, and each database counts days in its own way. Give a \`dialect\`.`,
      );
    }
    const own = weights.splice(0, categories.length + 2);
    const [first, ifMissing] = own.slice(-2);
    if (kind !== 'categorical') {
      return `+ COALESCE(${first} * (${value} - (${numberLiteral(center)})) / ${numberLiteral(scale)}, ${ifMissing})`;
    }
    const cases = categories.flatMap((label, c) =>
      categoryLiterals(label, operands[i], logic).map((literal) => `WHEN ${literal} THEN ${own[c]}`),
    );
    const rest = first === ifMissing ? first : `CASE WHEN ${value} IS NULL THEN ${ifMissing} ELSE ${first} END`;
    return cases.length > 0 ? [`+ CASE ${value}`, ...indent([...cases, `ELSE ${rest}`]), 'END'] : `+ ${rest}`;
  });
}
