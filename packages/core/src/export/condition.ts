import { coverage, type Predicate } from '../predicate/predicate.js';
import type { Label } from '../table/column.js';
import { parseIsoDate } from '../table/dates.js';
import type { Reading } from './readings.js';

/** How a language writes conditions. Its comparisons must not hold for a missing value. */
export interface Logic {
  readonly and: string;
  readonly or: string;
  readonly always: string;
  readonly never: string;
  isMissing(value: string): string;
  isPresent(value: string): string;
  among(value: string, literals: readonly string[], negated: boolean): string;
  /** A literal for these milliseconds since 1970. */
  time(milliseconds: number): string;
}

/** A column as the generated code has read it. */
export interface Operand {
  readonly reading: Reading;
  readonly value: string;
  /** For text: the literals that `value` may equal where the cell holds this label. */
  literalsOf(label: Label): readonly string[];
}

/** A literal that is the same double everywhere. Without an exponent, many digits make a decimal or a long integer. */
export function numberLiteral(number: number): string {
  return String(number).length > 15 ? number.toExponential() : String(number);
}

/** The literals that stand for a category. */
export function categoryLiterals(label: Label, { reading, literalsOf }: Operand, logic: Logic): readonly string[] {
  if (reading.as === 'text') return literalsOf(label);
  return [reading.as === 'time' ? logic.time(parseIsoDate(String(label))) : numberLiteral(Number(label))];
}

/** The condition that all `predicates` hold. */
export function condition(predicates: readonly Predicate[], operands: readonly Operand[], logic: Logic): string {
  const terms = predicates.map((predicate) => {
    const operand = operands.find(({ reading }) => reading.name === predicate.column) as Operand;
    const parts = alternatives(predicate, operand, logic);
    if (predicate.missing) parts.push(logic.isMissing(operand.value));
    const either = parts.join(` ${logic.or} `) || logic.never;
    return parts.length > 1 && predicates.length > 1 ? `(${either})` : either;
  });
  return terms.join(` ${logic.and} `) || logic.always;
}

function alternatives(predicate: Predicate, operand: Operand, logic: Logic): string[] {
  const { value } = operand;
  if (coverage(predicate) === 'all') return [logic.isPresent(value)];
  if (predicate.kind === 'categorical') {
    const literals = predicate.values.flatMap((label) => categoryLiterals(label, operand, logic));
    if (literals.length > 0) return [logic.among(value, literals, predicate.negated)];
    return predicate.negated ? [logic.isPresent(value)] : [];
  }
  // Times are whole milliseconds, so rounding an end up keeps `from ≤ time < below` true of the same ones.
  const literal = (end: number): string =>
    predicate.kind === 'date' ? logic.time(Math.ceil(end)) : numberLiteral(end);
  return predicate.ranges.map(({ from, below }) =>
    [
      ...(from === undefined ? [] : [`${value} >= ${literal(from)}`]),
      ...(below === undefined ? [] : [`${value} < ${literal(below)}`]),
    ].join(` ${logic.and} `),
  );
}
