import { formatDate } from '@theoremkit/core/internal/table';
import { withRoom } from '../bytes/buffers.js';
import { cellTooLong, checkShape, MAX_CELL_BYTES, MAX_CELLS, MAX_ROWS } from '../limits.js';
import { encodeInto } from './dictionary.js';
import { RawColumn } from './raw-column.js';

/** A number that is kept as the file spells it, because a double would lose digits or zeros. */
export class NumberLiteral {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

export type RawCell = string | number | bigint | boolean | Date | NumberLiteral | null | undefined;

export function cellToText(cell: RawCell): string {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? 'Invalid Date' : formatDate(cell.getTime());
  return cell instanceof NumberLiteral ? cell.text : String(cell ?? '');
}

/** What the reader of every format fills: untyped columns, and where in the file each row stands. */
export class RawTable {
  columns: RawColumn[] = [];
  rowCount = 0;
  /** In delimited text, a hint at the decimal mark. */
  delimiter: string | undefined;
  /** What the format gives a type: each of its `cells`, as a sheet does, or whole `columns`. */
  typing: 'cells' | 'columns' | undefined;
  private lines = new Uint32Array(16);
  private scratch = new Uint8Array(0);

  constructor(
    /** What the format calls a place in the file. */
    readonly unit: 'line' | 'row' = 'line',
    private readonly maxColumns?: number,
  ) {}

  addColumn(name: string): RawColumn {
    checkShape(this.rowCount, this.columns.length + 1, MAX_CELLS, this.maxColumns);
    const column = new RawColumn(name);
    this.columns.push(column);
    return column;
  }

  /** Saves the copying of columns as they grow. */
  expectRows(count: number): void {
    if (count > MAX_ROWS || count * this.columns.length > MAX_CELLS) return;
    for (const column of this.columns) column.reserve(count);
  }

  /** Call before adding the row's cells. */
  startRow(line: number): void {
    checkShape(this.rowCount + 1, this.columns.length, MAX_CELLS, this.maxColumns);
    if (this.rowCount === this.lines.length) this.lines = withRoom(this.lines, this.rowCount + 1);
    this.lines[this.rowCount++] = line;
  }

  addCell(column: RawColumn, cell: RawCell): void {
    if (typeof cell === 'number') {
      column.addNumber(cell);
      return;
    }
    if (typeof cell === 'string') column.hasText = true;
    const text = cellToText(cell);
    this.scratch = withRoom(this.scratch, 3 * Math.min(text.length, MAX_CELL_BYTES));
    const length = text.length > MAX_CELL_BYTES ? text.length : encodeInto(text, this.scratch);
    if (length > MAX_CELL_BYTES) throw cellTooLong(this.place(column.length));
    column.addBytes(this.scratch, 0, length);
    if (cell instanceof NumberLiteral) column.markTyped();
  }

  /** A row's place for a message, as in `line 12`. */
  place(row: number): string {
    return `${this.unit} ${this.lines[row]}`;
  }

  dropRows(dropped: readonly number[]): void {
    const isDropped = new Uint8Array(this.rowCount);
    for (const row of dropped) isDropped[row] = 1;
    const kept = new Int32Array(this.rowCount).map((_, row) => row).filter((row) => !isDropped[row]);
    for (const column of this.columns) column.keepRows(kept);
    this.lines = Uint32Array.from(kept, (row) => this.lines[row]);
    this.rowCount = kept.length;
  }
}
