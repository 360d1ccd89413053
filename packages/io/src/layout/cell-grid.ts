import { cellToText, type RawCell, type RawTable } from '../cells/raw-table.js';
import type { ReadContext } from '../context.js';
import { Grid, isBlank } from './grid.js';
import { SAMPLE_ROWS, type SampleRow } from './sample.js';

/** A {@link Grid} for rows that arrive as arrays of values. It holds the first back until the header is found. */
export class CellGrid {
  private grid: Grid | undefined;
  private readonly held: (readonly RawCell[])[] = [];
  private readonly sample: SampleRow[] = [];
  private rowCount = 0;
  private afterGap = false;

  constructor(private readonly context: ReadContext) {}

  addRow(cells: readonly RawCell[]): void {
    const line = ++this.rowCount;
    if (this.grid) {
      this.grid.addRow(line, cells);
      return;
    }
    this.held.push(cells);
    const isGap = line <= (this.context.options.skipRows ?? 0) || cells.every(isBlank);
    if (!isGap) this.sample.push({ line, cells: cells.map(cellToText), afterGap: this.afterGap });
    this.afterGap = isGap;
    if (this.sample.length === SAMPLE_ROWS) this.open();
  }

  finish(): RawTable {
    return (this.grid ?? this.open()).finish();
  }

  private open(): Grid {
    this.grid = new Grid(this.sample, 'row', this.context);
    for (const [i, cells] of this.held.entries()) this.grid.addRow(i + 1, cells);
    return this.grid;
  }
}
