// Rows that have the table's shape but are not data. Each is dropped with a warning.

import { plural, quote } from '@theoremkit/core/internal';
import { Form } from '../cells/plain-number.js';
import type { RawColumn } from '../cells/raw-column.js';
import type { RawTable } from '../cells/raw-table.js';
import type { DecimalMark } from '../options.js';
import { parseNumber } from '../typing/parse-number.js';
import { filledCells } from './sample.js';

const MOST_FOOTNOTES = 10;
const TOTAL = /^((grand )?totals?|sum|summe|gesamt|totale|totaal|somme|合計|合计|总计|итого):?$/i;

/** Lone phrases below the last blank row, such as `Source: Eurostat`. Returns whether there were any. */
export function dropFootnotes(table: RawTable, firstRow: number, warnings: string[]): boolean {
  const count = table.rowCount - firstRow;
  if (firstRow === 0 || count > MOST_FOOTNOTES || table.columns.length < 3) return false;
  const rows = Array.from({ length: count }, (_, i) => firstRow + i);
  const notes = rows.map((row) => filledCells(textsAt(table, row)));
  if (!notes.every((cells) => cells.length === 1 && /\p{L}[ :]/u.test(cells[0]))) return false;
  warnings.push(`Skipped ${plural(count, table.unit)} of notes, from ${table.place(firstRow)}: ${quote(notes[0][0])}.`);
  table.dropRows(rows);
  return true;
}

/** Files that were joined end to end repeat their header. */
export function dropRepeatedHeaders(table: RawTable, warnings: string[]): void {
  const named = table.columns.filter(({ name }) => name !== '');
  if (named.length < 2) return;
  // The first column of a joined file may carry a byte-order mark, so the last is searched.
  const last = named[named.length - 1];
  const wordCount = last.wordCount;
  const code = last.codeOf(last.name);
  if (code >= wordCount) return;
  const repeats: number[] = [];
  for (let row = 0; row < table.rowCount; row++) {
    if (last.forms[row] !== Form.Word || last.values[row] !== code) continue;
    if (named.every((column) => column.textAt(row).trim() === column.name)) repeats.push(row);
  }
  // In a file with no header, the first row may simply have twins.
  if (repeats.length === 0 || !named.some(holdsNumbersUnderText)) return;
  warnings.push(`Skipped ${plural(repeats.length, 'repeat')} of the header, from ${table.place(repeats[0])}.`);
  table.dropRows(repeats);
}

function holdsNumbersUnderText(column: RawColumn): boolean {
  const isText = Number.isNaN(parseNumber(column.name, '.'));
  return isText && column.forms.subarray(0, column.length).some((_, row) => column.isNumber(row));
}

/** A last row labelled as a total is dropped if it adds up, and otherwise kept and reported. */
export function dropTotals(table: RawTable, warnings: string[]): void {
  const row = table.rowCount - 1;
  if (row < 2) return;
  const [label = '', ...rest] = filledCells(textsAt(table, row));
  if (rest.length === 0 || !TOTAL.test(label.trim())) return;
  const isCategory = table.columns.some((column) => column.textAt(row) === label && recurs(column, row));
  if (!isCategory && table.columns.some((column) => endsInSum(column, '.') || endsInSum(column, ','))) {
    warnings.push(`Skipped ${table.place(row)}, ${quote(label)}, which adds up the rows above it.`);
    table.dropRows([row]);
  } else {
    warnings.push(
      `The last row, on ${table.place(row)}, is labelled ${quote(label)} but ${isCategory ? 'so are others' : 'does not add up'}, so it counts as data.`,
    );
  }
}

/** Whether the word in this row also stands above it, which makes it a category. */
function recurs({ forms, values }: RawColumn, row: number): boolean {
  return forms.subarray(0, row).some((form, above) => form === Form.Word && values[above] === values[row]);
}

function endsInSum(column: RawColumn, mark: DecimalMark): boolean {
  const total = parseNumber(column.textAt(column.length - 1), mark);
  if (!total) return false;
  let sum = 0;
  let terms = 0;
  for (let row = 0; row < column.length - 1; row++) {
    const value = parseNumber(column.textAt(row), mark);
    if (!value) continue;
    sum += value;
    terms++;
  }
  // Among zeros, one value that comes twice is no sign of a sum.
  if (terms < 2) return false;
  // The rows may be shown with fewer digits than went into the total.
  return Math.abs(sum - total) <= 1e-4 * Math.abs(total);
}

function textsAt(table: RawTable, row: number): string[] {
  return table.columns.map((column) => column.textAt(row));
}
