import { TheoremkitError } from '../errors.js';
import { isList, isRecord } from '../options.js';
import { kindOfObject, plural, quote } from '../text.js';
import type { Column } from './column.js';
import { inferColumn } from './infer-column.js';

/** The caller's data by column. Columns are typed on demand, so one that nothing reads can hold anything. */
export interface ColumnSource {
  readonly names: readonly string[];
  readonly rowCount: number;
  column(name: string): Column;
}

export function plainColumnSource(data: unknown): ColumnSource {
  if (Array.isArray(data)) return isList(data[0]) ? fromArrays(data) : fromObjects(data);
  if (isRecord(data) && Object.keys(data).length > 0) return fromColumns(data);
  const found = kindOfObject(data) === 'Object' ? 'an empty object' : quote(data);
  throw new TheoremkitError(
    'INVALID_DATA',
    `The data must be an array of rows, an object of columns or a Table, got ${found}.`,
  );
}

function fromObjects(rows: readonly Record<string, unknown>[]): ColumnSource {
  const names = new Set<string>();
  for (const [i, row] of rows.entries()) {
    const keys = isRecord(row) ? Object.keys(row) : undefined;
    // A Map, a Date or a promise has no keys, and would pass for a row of missing values.
    if (!keys || (keys.length === 0 && kindOfObject(row) !== 'Object')) {
      throw new TheoremkitError('INVALID_DATA', `Row ${i + 1} must be an object, got ${quote(row)}.`);
    }
    for (const name of keys) names.add(name);
  }
  // A row without the column "constructor" must not answer with what it inherits.
  const cellsOf = (name: string): unknown[] => rows.map((row) => (Object.hasOwn(row, name) ? row[name] : null));
  return { names: [...names], rowCount: rows.length, column: (name) => inferColumn(name, cellsOf(name)) };
}

function fromArrays(rows: readonly ArrayLike<unknown>[]): ColumnSource {
  const width = rows[0].length;
  for (const [i, row] of rows.entries()) {
    if (isList(row) && row.length === width) continue;
    const found = isList(row) ? `has ${plural(row.length, 'value')}` : `is ${quote(row)}`;
    throw new TheoremkitError('INVALID_DATA', `Row ${i + 1} ${found}, but row 1 has ${plural(width, 'value')}.`);
  }
  const names = Array.from({ length: width }, (_, j) => `c${j + 1}`);
  const cellsOf = (j: number): unknown[] => rows.map((row) => row[j]);
  return { names, rowCount: rows.length, column: (name) => inferColumn(name, cellsOf(names.indexOf(name))) };
}

function fromColumns(columns: Record<string, unknown>): ColumnSource {
  const names = Object.keys(columns);
  const cellsOf = (name: string): ArrayLike<unknown> => {
    const cells = columns[name];
    if (isList(cells)) return cells;
    throw new TheoremkitError(
      'INVALID_DATA',
      `Column ${quote(name)} must be an array, got ${quote(cells)}. To give a single row, put it in an array.`,
    );
  };
  const rowCount = cellsOf(names[0]).length;
  for (const name of names) checkLength(`Column ${quote(name)}`, cellsOf(name).length, rowCount);
  return { names, rowCount, column: (name) => inferColumn(name, cellsOf(name)) };
}

export function checkLength(subject: string, length: number, rowCount: number): void {
  if (length === rowCount) return;
  throw new TheoremkitError(
    'INVALID_DATA',
    `${subject} has ${plural(length, 'value')}, but the data has ${plural(rowCount, 'row')}.`,
  );
}
