import { TheoremkitError } from '../../errors.js';
import { quote } from '../../text.js';
import { categoryLiterals, numberLiteral } from '../condition.js';
import { indent, type Lines, surround } from '../lines.js';
import type { SqlOptions } from '../options.js';
import type { NetworkProgram } from '../program.js';
import { type Bindings, PORTABLE } from './dialects.js';
import { type Scope, verdict, withValues, writeSql } from './to-sql.js';

export function networkToSql(program: NetworkProgram, options: SqlOptions): string {
  return writeSql(program, options, answer);
}

function answer(program: NetworkProgram, classIndex: number | undefined, scope: Scope): Lines {
  const { dialect } = scope;
  return withLogit(program, scope, (logit) => {
    if (classIndex === undefined) return verdict(program, logit, '> 0', dialect);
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
