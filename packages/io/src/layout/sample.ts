/** How many rows are looked at to find the delimiter and the header. */
export const SAMPLE_ROWS = 60;

/** One of a file's first rows that are not blank. */
export interface SampleRow {
  readonly line: number;
  readonly cells: readonly string[];
  /** Whether a blank row stands just above it. */
  readonly afterGap: boolean;
  readonly hasQuotes?: boolean;
  readonly delimiter?: string;
}

/** The most frequent value; of several, the first. */
export function commonest(values: readonly number[]): number | undefined {
  const frequencies = values.map((value) => values.filter((other) => other === value).length);
  return values[frequencies.indexOf(Math.max(...frequencies))];
}

export function filledCells(cells: readonly string[]): string[] {
  return cells.filter((cell) => cell.trim() !== '');
}
