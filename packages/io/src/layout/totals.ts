// Rows that sum up other rows, and would count them twice.

import { plural, quote, quoteList } from '@theoremkit/core/internal';
import { Form } from '../cells/plain-number.js';
import type { RawColumn } from '../cells/raw-column.js';
import type { RawTable } from '../cells/raw-table.js';
import type { DecimalMark } from '../options.js';
import { parseNumber } from '../typing/parse-number.js';
import { textsAt } from './extra-rows.js';
import { filledCells } from './sample.js';

const TOTAL = /^((grand )?totals?|sum|summe|gesamt|totale|totaal|somme|合計|合计|总计|итого):?$/i;
/** As in `North Total`, `Total for North` and `Subtotal`. The group's name is captured. */
const SUBTOTAL =
  /^(?:(.+) )?(?:(?:sub-?)?total|sum|count|average|ergebnis|(?:zwischen)?summe|sous-total|小計|小计)(?:(?: for|:| -)? (.+))?:?$/i;
const NAMES_NO_GROUP = /^(sub[- ]?total|zwischensumme|sous-total|小[計计]|grand \w+$)/i;
/** Labels of groups stand at the left, and are few. */
const LABELS = { columns: 4, words: 10_000, length: 200 };

/** Subtotals are dropped if two signs agree: the label names the group above, the row adds up, or it has gaps. */
export function dropSubtotals(table: RawTable, warnings: string[]): void {
  for (const column of table.columns.slice(0, LABELS.columns).filter(({ wordCount }) => wordCount <= LABELS.words)) {
    const labels = Array.from({ length: column.wordCount }, (_, code) =>
      SUBTOTAL.exec(column.word(code).trim().slice(0, LABELS.length)),
    );
    if (!labels.some(Boolean)) continue;
    const rows: number[] = [];
    let [start, groupRow, leastSigns] = [0, 0, 2];
    for (let row = 0; row < table.rowCount && leastSigns > 0; row++) {
      const label = column.forms[row] === Form.Word ? labels[column.values[row]] : null;
      if (!label) {
        if (column.forms[row] !== Form.Empty) groupRow = row;
        continue;
      }
      const group = label[1] ?? label[2];
      if (row === table.rowCount - 1 && TOTAL.test(filledCells(textsAt(table, row))[0])) break;
      const namesGroup = NAMES_NO_GROUP.test(label[0]) || group === column.textAt(groupRow);
      const hasGaps = row > 0 && filledCells(textsAt(table, row)).length < filledCells(textsAt(table, groupRow)).length;
      leastSigns = Math.min(
        leastSigns,
        Number(namesGroup) + Number(hasGaps) + Number(addsUp(table, start, row, namesGroup ? 1 : 2)),
      );
      rows.push(row);
      start = row + 1;
    }
    if (leastSigns === 0 || rows.length === 0) continue;
    const names = quoteList([...new Set(rows.map((row) => column.textAt(row)))], 4);
    const found = `${plural(rows.length, 'row')} from ${table.place(rows[0])}, ${names}`;
    if (leastSigns === 1) {
      warnings.push(`Kept ${found}, as data. If those are subtotals, take them out.`);
    } else {
      warnings.push(`Skipped ${found}, as subtotals.`);
      table.dropRows(rows);
    }
  }
}

/** A last row labelled as a total is dropped if it adds up, and otherwise kept and reported. */
export function dropTotals(table: RawTable, warnings: string[]): void {
  const row = table.rowCount - 1;
  if (row < 2) return;
  const [label = '', ...rest] = filledCells(textsAt(table, row));
  if (rest.length === 0 || !TOTAL.test(label.trim())) return;
  const isCategory = table.columns.some((column) => column.textAt(row) === label && recurs(column, row));
  if (!isCategory && addsUp(table, 0, row, 2)) {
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

/** Whether some column has in row `end` the sum of the rows from `start`. Among zeros, one term may match by chance. */
function addsUp({ columns }: RawTable, start: number, end: number, leastTerms: number): boolean {
  const endsInSum = (column: RawColumn, mark: DecimalMark): boolean => {
    const total = parseNumber(column.textAt(end), mark);
    if (!total) return false;
    let [sum, terms] = [0, 0];
    for (let row = start; row < end; row++) {
      const value = parseNumber(column.textAt(row), mark);
      if (!value) continue;
      sum += value;
      terms++;
    }
    // The rows may be shown with fewer digits than went into the total.
    return terms >= leastTerms && Math.abs(sum - total) <= 1e-4 * Math.abs(total);
  };
  return columns.some((column) => endsInSum(column, '.') || endsInSum(column, ','));
}
