import { type Label, labelToNumber } from '../table/column.js';
import { formatDate } from '../table/dates.js';
import { printable } from '../text.js';
import { coverage, type Predicate, type Range, type RangePredicate } from './predicate.js';

const MISREADABLE = /^\s|\s$|[,{}"]| (and|or) |^(true|false|missing|unlisted)$/;

/** A label for people to read. Text is quoted only where it could be taken for something else. */
export function labelToText(label: Label): string {
  if (typeof label !== 'string') return String(label);
  return printable(MISREADABLE.test(label) || !Number.isNaN(labelToNumber(label)) ? JSON.stringify(label) : label);
}

/** An end of a range, exactly. */
export function boundToText(bound: number, kind: RangePredicate['kind']): string {
  return kind === 'date' ? formatDate(bound) : String(bound);
}

/** As in `30 ≤ age < 45 or missing`, or `job not in {cook, nurse}`. */
export function predicateToText(predicate: Predicate): string {
  return alternatives(predicate).join(' or ');
}

/** Predicates that all hold, as in `(age < 30 or missing) and job = cook`. */
export function conjunctionToText(predicates: readonly Predicate[]): string {
  const terms = predicates.map(alternatives);
  return terms
    .map((parts) => (parts.length > 1 && terms.length > 1 ? `(${parts.join(' or ')})` : parts.join(' or ')))
    .join(' and ');
}

function alternatives(predicate: Predicate): string[] {
  const name = printable(predicate.column);
  const covered = coverage(predicate);
  if (covered === 'all') return [predicate.missing ? `${name} is anything` : `${name} is not missing`];
  if (covered === 'none') return [predicate.missing ? `${name} is missing` : `${name} in {}`];
  const parts =
    predicate.kind === 'categorical'
      ? [categoriesToText(name, predicate.values.map(labelToText), predicate.negated)]
      : predicate.ranges.map((range) => rangeToText(name, range, predicate.kind));
  return predicate.missing ? [...parts, 'missing'] : parts;
}

function categoriesToText(name: string, labels: readonly string[], negated: boolean): string {
  if (labels.length === 1) return `${name} ${negated ? '≠' : '='} ${labels[0]}`;
  return `${name} ${negated ? 'not in' : 'in'} {${labels.join(', ')}}`;
}

function rangeToText(name: string, { from, below }: Range, kind: RangePredicate['kind']): string {
  if (below === undefined) return `${name} ≥ ${boundToText(from ?? -Infinity, kind)}`;
  const upper = `${name} < ${boundToText(below, kind)}`;
  return from === undefined ? upper : `${boundToText(from, kind)} ≤ ${upper}`;
}
