import { plural, quote } from '@theoremkit/core/internal/text';
import { cellToText, type RawCell, RawTable } from '../cells/raw-table.js';
import type { ReadContext } from '../context.js';
import { invalidFile } from '../errors.js';
import { MAX_ROWS, overLimit } from '../limits.js';
import { dropFootnotes, dropRepeatedHeaders } from './extra-rows.js';
import { findHeader } from './header.js';
import { commonest, type SampleRow } from './sample.js';
import { dropSubtotals, dropTotals } from './totals.js';

const REMARK = /^(#|```|\(\d+ rows?( affected)?\)$)/;

/** Sorts the rows of a grid, be it text or a sheet, into titles, names, data and notes. */
export class Grid {
  readonly table: RawTable;
  private readonly dataLine: number;
  private readonly numbersRows: boolean;
  /** A row may stop at the last column that has a name. */
  private readonly namedWidth: number;
  /** More than the header has, if the rows alone end in a delimiter. */
  private readonly usualWidth: number;

  private skippedCount = 0;
  private afterGap = false;
  private rowAfterLastGap = 0;
  /** Blank rows with a cell for each column, which might be rows of missing values. The open ones have no data below them yet. */
  private readonly emptyRows = { count: 0, line: 0, open: 0, inLastGap: 0 };
  private readonly remarks = { count: 0, line: 0, text: '' };
  /** A lone cell below a blank line is a note if no data follows it, and otherwise a ragged row. */
  private noteLine: number | undefined;

  constructor(
    sample: readonly SampleRow[],
    unit: RawTable['unit'],
    private readonly context: ReadContext,
  ) {
    if (sample.length === 0) {
      throw invalidFile(`The file holds no data${context.options.skipRows ? ' below `skipRows`' : ''}.`);
    }
    const { names, dataLine, numbersRows = false } = findHeader(sample, unit, context);
    this.table = new RawTable(unit, context.options.maxColumns);
    for (const name of names) this.table.addColumn(name);
    this.dataLine = dataLine;
    this.numbersRows = numbersRows;
    this.namedWidth = names.findLastIndex((name) => name !== '') + 1;
    this.usualWidth = commonest(sample.filter(({ line }) => line >= dataLine).map(({ cells }) => cells.length)) ?? 0;
  }

  /**
   * Starts a row of the table if this one holds data, and says whether it does.
   * Of its `count` cells, those after the first `used` are empty.
   */
  startRow(line: number, count: number, used: number, texts: () => string[]): boolean {
    if (line < this.dataLine) return false;
    const width = this.table.columns.length;
    if (used === 0) return this.skipBlank(line, count >= width);
    const fits = count <= width ? count >= this.namedWidth : count === this.usualWidth && used <= width;
    if (!fits) return this.skipRemark(line, count, texts());
    if (this.noteLine !== undefined) throw this.ragged(this.noteLine, 1);

    if (this.afterGap) {
      this.afterGap = false;
      this.rowAfterLastGap = this.table.rowCount;
      this.emptyRows.inLastGap = this.emptyRows.open;
      this.emptyRows.open = 0;
    }
    this.table.startRow(line);
    return true;
  }

  addRow(line: number, cells: readonly RawCell[]): void {
    const used = cells.findLastIndex((cell) => !isBlank(cell)) + 1;
    if (!this.startRow(line, cells.length, used, () => cells.map(cellToText))) return;
    for (const [i, column] of this.table.columns.entries()) this.table.addCell(column, cells[i]);
  }

  finish(): RawTable {
    const { table, remarks, emptyRows } = this;
    const { warnings, options } = this.context;
    if (remarks.count > 0) {
      warnings.push(
        `Skipped ${plural(remarks.count, table.unit)} of notes, from ${table.unit} ${remarks.line}: ${quote(remarks.text)}.`,
      );
    }
    const hadFootnotes = dropFootnotes(table, this.rowAfterLastGap, warnings);
    // The gap above notes is no row of missing values, nor are the blank lines that end a file of one column.
    const atEnd = remarks.count > 0 || table.columns.length === 1 ? emptyRows.open : 0;
    const lost = emptyRows.count - atEnd - (hadFootnotes ? emptyRows.inLastGap : 0);
    if (lost > 0) warnings.push(`Skipped ${plural(lost, 'row')} with no values, from ${table.unit} ${emptyRows.line}.`);
    if (options.header !== false) dropRepeatedHeaders(table, warnings);
    if (this.numbersRows) table.columns.shift();
    dropSubtotals(table, warnings);
    dropTotals(table, warnings);
    table.columns = table.columns.filter((column) => column.name !== '' || !column.isEmpty());
    return table;
  }

  private skipBlank(line: number, couldBeRow: boolean): false {
    this.countSkipped();
    this.afterGap = true;
    if (couldBeRow) {
      this.emptyRows.line ||= line;
      this.emptyRows.count++;
      this.emptyRows.open++;
    }
    return false;
  }

  private skipRemark(line: number, count: number, [text]: readonly string[]): false {
    // A row of data may begin with `#` too, but not with a space after it.
    const isRemark = count === 1 ? REMARK.test(text) : text.startsWith('# ');
    if (!isRemark) {
      if (count > 1 || !this.afterGap || !/\p{L}/u.test(text)) throw this.ragged(line, count);
      this.noteLine ??= line;
    }
    this.countSkipped();
    if (this.remarks.count++ === 0) Object.assign(this.remarks, { line, text });
    return false;
  }

  private countSkipped(): void {
    if (++this.skippedCount <= MAX_ROWS) return;
    throw overLimit(`The file has more than ${plural(MAX_ROWS, 'blank line')} and notes, which is the limit.`);
  }

  private ragged(line: number, count: number): Error {
    const { columns, unit, delimiter } = this.table;
    const reference = this.context.options.header === false ? 'the first row' : 'the header';
    let hint = '';
    if (delimiter && count > columns.length)
      hint = ` Put quotes around a cell that holds ${quote(delimiter)}, or set \`delimiter\`.`;
    if (this.table.rowCount === 0 && count === columns.length + 1 && this.context.options.header === undefined)
      hint += ' If each row begins with its name, as R writes them, set `header`.';
    const mayEndNotes = count > columns.length && this.table.rowCount > 0 && count === this.usualWidth;
    if ((this.afterGap && count > 1) || mayEndNotes)
      hint += ` If the table starts there, set \`skipRows\` ${line - 1}.`;
    else if (this.table.rowCount === 0) hint += ' If the table starts further down, set `skipRows`.';
    return invalidFile(
      `The row on ${unit} ${line} has ${plural(count, 'cell')}, but ${reference} has ${columns.length}.${hint}`,
    );
  }
}

export function isBlank(cell: RawCell): boolean {
  return cell === null || cell === undefined || (typeof cell === 'string' && cell.trim() === '');
}
