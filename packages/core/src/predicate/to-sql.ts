import { TheoremkitError } from '../errors.js';
import type { Label } from '../table/column.js';
import { formatDate } from '../table/dates.js';
import { quote } from '../text.js';
import { type CategoryPredicate, coverage, type Predicate, type RangePredicate } from './predicate.js';

function enclose(text: string, mark: string): string {
  // Databases end a statement at a NUL, and standard SQL has no escape for one.
  if (text.includes('\0')) {
    throw new TheoremkitError('INVALID_DATA', `${quote(text)} has a NUL character, which SQL cannot express.`);
  }
  return `${mark}${text.replaceAll(mark, mark + mark)}${mark}`;
}

export function nameToSql(name: string): string {
  return enclose(name, '"');
}

/** A model's `expression` as it is or, given a `table` or `schema.table`, in a query that adds it as a column. */
export function predictionToSql(expression: (indent: string) => string, table: string | undefined): string {
  if (table === undefined) return expression('');
  return `SELECT *,\n  ${expression('  ')} AS prediction\nFROM ${table.split('.').map(nameToSql).join('.')};`;
}

export function labelToSql(label: Label): string {
  if (typeof label === 'boolean') return label ? 'TRUE' : 'FALSE';
  if (typeof label === 'string') return enclose(label, "'");
  if (Number.isFinite(label)) return String(label);
  throw new TheoremkitError('INVALID_DATA', `SQL cannot express ${label}. Replace infinite values in the data.`);
}

/**
 * A standard SQL condition for `WHERE` or `WHEN`: true where the predicate holds, and false or NULL elsewhere.
 * Missing is NULL, and in a column of text also ''.
 */
export function predicateToSql(predicate: Predicate): string {
  const name = nameToSql(predicate.column);
  const covered = coverage(predicate);
  if (covered === 'all' && predicate.missing) return 'TRUE';
  const parts = predicate.kind === 'categorical' ? categoryTests(name, predicate) : rangeTests(name, predicate);
  if (predicate.missing) parts.push(`${name} IS NULL`);
  return parts.length > 1 ? `(${parts.join(' OR ')})` : (parts[0] ?? 'FALSE');
}

function categoryTests(name: string, { values, negated, missing }: CategoryPredicate): string[] {
  // With no label to tell the column's type by, the cast keeps the comparison with '' legal.
  if (values.length === 0) return negated === missing ? [] : [`CAST(${name} AS TEXT) ${negated ? '<>' : '='} ''`];
  const listsEmpty = negated !== missing && values.some((label) => typeof label === 'string');
  const literals = (listsEmpty ? [...values, ''] : values).map(labelToSql);
  if (literals.length === 1) return [`${name} ${negated ? '<>' : '='} ${literals[0]}`];
  return [`${name} ${negated ? 'NOT IN' : 'IN'} (${literals.join(', ')})`];
}

function rangeTests(name: string, { kind, ranges }: RangePredicate): string[] {
  const literal = (bound: number): string => labelToSql(kind === 'date' ? formatDate(bound) : bound);
  return ranges.map(({ from, below }) => {
    const tests: string[] = [];
    if (from !== undefined) tests.push(`${name} >= ${literal(from)}`);
    if (below !== undefined) tests.push(`${name} < ${literal(below)}`);
    return tests.join(' AND ') || `${name} IS NOT NULL`;
  });
}
