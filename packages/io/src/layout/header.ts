import { plural, quote, quoteList } from '@theoremkit/core/internal';
import type { ReadContext } from '../context.js';
import { missingTest } from '../typing/missing.js';
import { looksLikeDate } from '../typing/parse-date.js';
import { looksNumeric } from '../typing/parse-number.js';
import { commonest, filledCells, type SampleRow } from './sample.js';

const COMMENT = /^(#|\/\/|```)/;
const RULE = /^[-=:+ ]{3,}$/;
const BRACKETED = /^[[(].*[\])]$/;

export interface Header {
  /** As the file has them, so perhaps empty or repeated. */
  readonly names: readonly string[];
  /** The first line that may hold data. */
  readonly dataLine: number;
}

type CellKind = 'missing' | 'value' | 'text';
type KindOf = (cell: string | undefined) => CellKind;

/** Finds the column names among a file's first rows, below any titles and above any units. */
export function findHeader(sample: readonly SampleRow[], unit: string, { options, warnings }: ReadContext): Header {
  const isMissing = missingTest(options);
  const kindOf: KindOf = (cell = '') => {
    if (isMissing(cell.trim())) return 'missing';
    return looksNumeric(cell) || looksLikeDate(cell) ? 'value' : 'text';
  };
  const mayGuess = options.skipRows === undefined;
  const start = mayGuess ? countTitles(sample, options.header !== false, kindOf) : 0;
  const [first, ...body] = sample.slice(start);
  if (start > 0) {
    const title = quote(filledCells(sample[0].cells).join(' '));
    const skipped = plural(first.line - 1, unit);
    warnings.push(`Skipped ${skipped} above the table, from ${title}. To start elsewhere, set \`skipRows\`.`);
  }
  if (options.header === false) return { names: first.cells.map((_, i) => `c${i + 1}`), dataLine: first.line };

  if (options.header === undefined && looksLikeData(first.cells, body, kindOf)) {
    warnings.push(
      `The column names on ${unit} ${first.line} look like data: ${quoteList(first.cells, 4)}. If they are, turn off \`header\`.`,
    );
  }
  // A name that spans two header rows stands in the upper one.
  const above =
    start > 0 && !first.afterGap && filledCells(sample[start - 1].cells).length > 1 ? sample[start - 1].cells : [];
  const names = first.cells.map((name, i) => name.trim() || (above.length === first.cells.length ? above[i] : ''));
  if (!mayGuess || body.length < 2 || !isUnitsRow(body[0].cells, body.slice(1), kindOf))
    return { names, dataLine: first.line + 1 };
  const units = quoteList(filledCells(body[0].cells), 4);
  warnings.push(
    `Skipped ${unit} ${body[0].line}, which holds units and no data: ${units}. To keep it, set \`skipRows\`.`,
  );
  return { names, dataLine: body[0].line + 1 };
}

function countTitles(sample: readonly SampleRow[], hasHeader: boolean, kindOf: KindOf): number {
  const uncommented = sample.filter(({ cells }) => !COMMENT.test(cells[0]));
  const widths = uncommented.map(({ cells }) => cells.length);
  const width = commonest(widths.filter((count) => count > 1)) ?? 1;
  const fullest = Math.max(...uncommented.map(({ cells }) => filledCells(cells).length));

  const isTitle = (index: number): boolean => {
    const { cells } = sample[index];
    const filled = filledCells(cells);
    if (cells.length !== width && COMMENT.test(cells[0])) return true;
    if (width === 1) return /^(# |```)/.test(cells[0]) && hasHeader && namesColumns(index + 1);
    if (cells.length === 1) return !looksNumeric(cells[0]);
    if (!hasHeader) return false;
    if (filled.length === 1 && fullest > 2) return true;
    if (filled.length >= fullest || (filled.length === fullest - 1 && filled.length > 1 && cells.length === width))
      return false;
    // Details such as `Exported,2024-01-02` and names of column groups are known by the real header below them.
    const header = sample.findIndex(
      (row, i) =>
        i > index &&
        filledCells(row.cells).length > filled.length + (filled.length > 1 && cells.length === width ? 1 : 0),
    );
    if (header < 0 || header === sample.length - 1) return false;
    return (sample[header].afterGap && isAllText(header)) || namesColumns(header);
  };
  const isAllText = (index: number): boolean =>
    filledCells(sample[index].cells).every((cell) => kindOf(cell) === 'text');
  const namesColumns = (index: number): boolean =>
    isAllText(index) && valueColumns(sample.slice(index + 1), kindOf).some((column) => sample[index].cells[column]);

  let count = 0;
  while (count < sample.length - 1 && isTitle(count)) count++;
  // Short lines down to the last one are a ragged table, not titles.
  return count === sample.length - 1 && hasHeader && !sample[count].afterGap ? 0 : count;
}

/** The indices of the columns that hold mostly numbers or dates. */
function valueColumns(rows: readonly SampleRow[], kindOf: KindOf): number[] {
  const few = rows.slice(0, 12);
  return [...(few[0]?.cells.keys() ?? [])].filter((column) => {
    const kinds = few.map(({ cells }) => kindOf(cells[column]));
    return kinds.filter((kind) => kind === 'value').length > 2 * kinds.filter((kind) => kind === 'text').length;
  });
}

function looksLikeData(names: readonly string[], body: readonly SampleRow[], kindOf: KindOf): boolean {
  const overValues = valueColumns(body, kindOf).map((column) => names[column]);
  if (overValues.some((name) => kindOf(name) === 'text')) return false;
  const values = overValues.filter((name) => kindOf(name) === 'value');
  const areYears = values.length > 1 && values.every((name) => /^(19|20)\d\d$/.test(name));
  const arePositions = values.length > 2 && values.every((name, i) => name === String(i));
  if (values.length > 0) return !areYears && !arePositions;
  const recurring = names.filter((name, column) => name !== '' && body.some(({ cells }) => cells[column] === name));
  return recurring.length >= names.length / 2;
}

/** Units stand over numbers, hold none themselves, and leave the columns of text blank. */
function isUnitsRow(cells: readonly string[], body: readonly SampleRow[], kindOf: KindOf): boolean {
  const filled = filledCells(cells);
  if (filled.length > 1 && filled.every((cell) => RULE.test(cell))) return true;
  if (!filled.every((cell) => kindOf(cell) === 'text')) return false;
  const columns = new Set(valueColumns(body, kindOf));
  if (columns.size === 0 || cells.length !== body[0].cells.length) return false;
  if (filled.every((cell) => BRACKETED.test(cell))) return true;
  if (filled.length < 2 || !cells.every((cell, column) => cell === '' || columns.has(column))) return false;
  // One word across a table of numbers is more likely a mark for missing.
  return columns.size < cells.length || new Set(filled).size > 1;
}
