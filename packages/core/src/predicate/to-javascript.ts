import { DECIMAL, type Label } from '../table/column.js';
import { ISO_DATE, REDUNDANT_ENDING } from '../table/dates.js';
import { printable } from '../text.js';
import { type CategoryPredicate, coverage, type Predicate, type RangePredicate } from './predicate.js';

/** A literal that is also safe inside an HTML script element. */
export function labelToJavaScript(label: Label): string {
  if (typeof label !== 'string') return String(label);
  return printable(JSON.stringify(label)).replace(/<(?=[/!])/g, '\\u003c');
}

/**
 * An expression over a variable `row`, to be bracketed if it is joined to another.
 * It calls the functions that {@link javaScriptReaders} writes.
 */
export function predicateToJavaScript(predicate: Predicate): string {
  if (coverage(predicate) === 'all' && predicate.missing) return 'true';
  const parts = predicate.kind === 'categorical' ? categoryTests(predicate) : rangeTests(predicate);
  return parts.join(' || ') || 'false';
}

function categoryTests({ column, values, negated, missing }: CategoryPredicate): string[] {
  const value = `cell(row, ${labelToJavaScript(column)})`;
  const literals = values.map(labelToJavaScript);
  if (negated !== missing) literals.push('null');
  if (literals.length === 1) return [`${value} ${negated ? '!==' : '==='} ${literals[0]}`];
  return [`${negated ? '!' : ''}[${literals.join(', ')}].includes(${value})`];
}

function rangeTests({ column, kind, ranges, missing }: RangePredicate): string[] {
  const value = `${kind === 'date' ? 'time' : 'number'}(row, ${labelToJavaScript(column)})`;
  const literal = (bound: number): string =>
    kind === 'date' ? `Date.parse("${new Date(Math.ceil(bound)).toISOString()}")` : String(bound);
  const parts = ranges.map(({ from, below }) => {
    const tests: string[] = [];
    if (from !== undefined) tests.push(`${value} >= ${literal(from)}`);
    if (below !== undefined) tests.push(`${value} < ${literal(below)}`);
    return tests.join(' && ') || `!Number.isNaN(${value})`;
  });
  return missing ? [...parts, `Number.isNaN(${value})`] : parts;
}

const CELL_READER = `function cell(row, name) {
  const value = Object.hasOwn(row, name) ? row[name] : null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return value.toJSON()?.replace(${REDUNDANT_ENDING}, "").replace("T", " ") ?? null;
  return value === undefined || value === "" || Number.isNaN(value) ? null : value;
}`;

const NUMBER_READER = `function number(row, name) {
  const value = cell(row, name);
  if (value === null || typeof value === "number") return value ?? NaN;
  if (${DECIMAL}.test(value)) return Number(value);
  throw new TypeError(\`\${name} must be a number, got \${value}\`);
}`;

const TIME_READER = `// A time without a zone is UTC.
function time(row, name) {
  if (Object.hasOwn(row, name) && row[name] instanceof Date) return row[name].getTime();
  const value = cell(row, name);
  if (value === null) return NaN;
  const iso = ${ISO_DATE}.exec(value);
  const parsed = iso ? Date.parse(\`\${iso[1]}T\${iso[2] ?? "00:00"}\${iso[3] ?? "Z"}\`) : NaN;
  if (!Number.isNaN(parsed) && new Date(iso[1]).getUTCDate() === Number(iso[1].slice(8))) return parsed;
  throw new TypeError(\`\${name} must be a Date or ISO text, got \${value}\`);
}`;

/** The source of the functions that expressions on columns of these kinds call. */
export function javaScriptReaders(kinds: readonly Predicate['kind'][]): string[] {
  return [
    ...(kinds.length > 0 ? [CELL_READER] : []),
    ...(kinds.includes('numeric') ? [NUMBER_READER] : []),
    ...(kinds.includes('date') ? [TIME_READER] : []),
  ];
}
