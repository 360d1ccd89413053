import type { CellKinds } from './cell-kinds.js';
import { commonest, filledCells, type SampleRow } from './sample.js';

const COMMENT = /^(#|\/\/|```)/;
const SPACED_COMMENT = /^(# |```)/;

/** How many of the first rows stand above the table: comments, titles, export details and names of column groups. */
export function countTitles(sample: readonly SampleRow[], hasHeader: boolean, kinds: CellKinds): number {
  const uncommented = sample.filter(({ cells }) => !COMMENT.test(cells[0]));
  const width = commonest(uncommented.map(({ cells }) => cells.length).filter((count) => count > 1)) ?? 1;
  const filledIn = ({ cells }: SampleRow): number => filledCells(cells).length;
  const fullest = Math.max(...uncommented.map(filledIn));

  /** All text, and above numbers or dates. */
  const namesColumns = (index: number): boolean =>
    kinds.couldBeNames(sample[index]) &&
    kinds.valueColumns(sample.slice(index + 1)).some((column) => sample[index].cells[column]);

  /** Whether a row with more cells follows that is plainly the header. */
  const hasHeaderBelow = (index: number, leastFilled: number): boolean => {
    const header = sample.findIndex((row, i) => i > index && filledIn(row) >= leastFilled);
    if (header < 0 || header === sample.length - 1) return false;
    return (sample[header].afterGap && kinds.couldBeNames(sample[header])) || namesColumns(header);
  };

  const headerFollowsComments = (index: number): boolean => {
    const header = sample.findIndex(({ cells }, i) => i > index && !COMMENT.test(cells[0]));
    return header >= 0 && namesColumns(header);
  };

  const isTitle = (index: number): boolean => {
    const { cells } = sample[index];
    const filled = filledIn(sample[index]);
    if (cells.length !== width && COMMENT.test(cells[0])) return true;
    // A comment may hold just as many delimiters as a row.
    if (hasHeader && SPACED_COMMENT.test(cells[0]) && headerFollowsComments(index)) return true;
    if (width === 1) return false;
    if (cells.length === 1) return kinds.of(cells[0]) === 'text';
    // With no header, a row of the table's width is data, however sparse.
    if (!hasHeader) return false;
    if (filled === 1 && fullest > 2) return true;
    // A real header may lack one name, that of the row labels.
    if (cells.length === width && filled > 1 && filled >= width - 1) return false;
    return hasHeaderBelow(index, filled + 1);
  };

  /** Notes are well short of the header, or stand above a gap with fewer or more cells. Only narrow text may outnumber the rows. */
  const endsNotes = (row: SampleRow, index: number): boolean => {
    const { length } = row.cells;
    const areFew = 2 * index < sample.length;
    const isNote = (note: SampleRow): boolean =>
      filledIn(note) + 1 < filledIn(row) ||
      (row.afterGap && (filledIn(note) < filledIn(row) || (note.cells.length > length && areFew)));
    if (index === 0 || length < 2 || sample[index + 1]?.cells.length !== length) return false;
    return (
      sample.slice(0, index).every(isNote) &&
      (areFew || kinds.valueColumns(sample.slice(0, index)).length === 0) &&
      (namesColumns(index) || (row.afterGap && kinds.couldBeNames(row) && filledIn(row) === fullest))
    );
  };

  let count = hasHeader ? Math.max(sample.findIndex(endsNotes), 0) : 0;
  while (count < sample.length - 1 && isTitle(count)) count++;
  // Short rows all the way down to the last one make a ragged table, not a title.
  return hasHeader && count === sample.length - 1 && !sample[count].afterGap ? 0 : count;
}
