import { cellWidth } from './text-width.js';

/** Aligned columns for a terminal: the first to the left, the rest to the right. */
export function textTable(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, j) => rows.reduce((most, row) => Math.max(most, cellWidth(row[j])), 0));
  const pad = (cell: string, j: number): string => {
    const padding = ' '.repeat(widths[j] - cellWidth(cell));
    return j === 0 ? cell + padding : padding + cell;
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
