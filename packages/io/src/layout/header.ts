import { plural, quote, quoteList } from '@theoremkit/core/internal';
import type { ReadContext } from '../context.js';
import { CellKinds } from './cell-kinds.js';
import { filledCells, type SampleRow } from './sample.js';
import { countTitles } from './titles.js';

const RULE = /^[-=:+ ]{3,}$/;
/** A dash is the unit of a pure number. */
const UNIT = /[\p{L}\p{Sc}%‰°]|^[[(]?-[\])]?$/u;
const BRACKETED = /^[[(].*[\])]$/;

export interface Header {
  /** As the file has them, so perhaps empty or repeated. */
  readonly names: readonly string[];
  /** The first line that may hold data. */
  readonly dataLine: number;
}

/** Finds the column names among a file's first rows, below any titles and above any units. */
export function findHeader(sample: readonly SampleRow[], unit: string, { options, warnings }: ReadContext): Header {
  const kinds = new CellKinds(options);
  const mayGuess = options.skipRows === undefined;
  const titleCount = mayGuess ? countTitles(sample, options.header !== false, kinds) : 0;
  const [first, ...body] = sample.slice(titleCount);
  if (titleCount > 0) {
    const title = quote(filledCells(sample[0].cells).join(' '));
    const skipped = plural(first.line - 1, unit);
    warnings.push(`Skipped ${skipped} above the table, from ${title}. To start elsewhere, set \`skipRows\`.`);
  }
  if (options.header === false) return { names: first.cells.map((_, i) => `c${i + 1}`), dataLine: first.line };

  if (options.header === undefined && looksLikeData(first.cells, body, kinds)) {
    const shown = quoteList(first.cells, 4);
    warnings.push(
      `The column names on ${unit} ${first.line} look like data: ${shown}. If they are, turn off \`header\`.`,
    );
  }
  const names = namesOf(first, sample[titleCount - 1]);
  const [second, ...rest] = body;
  if (!mayGuess || rest.length === 0 || !isUnitsRow(second, rest, kinds)) return { names, dataLine: first.line + 1 };
  const units = quoteList(filledCells(second.cells), 4);
  warnings.push(
    `Skipped ${unit} ${second.line}, which holds units and no data: ${units}. To keep it, set \`skipRows\`.`,
  );
  return { names, dataLine: second.line + 1 };
}

/** A name that is merged across two header rows stands in the upper one. */
function namesOf({ cells, afterGap }: SampleRow, above: SampleRow | undefined): string[] {
  const upper =
    !afterGap && above?.cells.length === cells.length && filledCells(above.cells).length > 1 ? above.cells : [];
  return cells.map((name, i) => (name.trim() || (upper[i] ?? '')).trim());
}

function looksLikeData(names: readonly string[], body: readonly SampleRow[], kinds: CellKinds): boolean {
  const overValues = kinds.valueColumns(body).map((column) => names[column]);
  if (overValues.some((name) => kinds.of(name) === 'text')) return false;
  const values = overValues.filter((name) => kinds.of(name) === 'value');
  const areYears = values.length > 1 && values.every((name) => /^(19|20)\d\d$/.test(name));
  const arePositions = values.length > 2 && values.every((name, i) => name === String(i));
  if (values.length > 0) return !areYears && !arePositions;
  const recurring = names.filter((name, column) => name !== '' && body.some(({ cells }) => cells[column] === name));
  return recurring.length >= names.length / 2;
}

/** Units stand over numbers, hold none themselves, and leave the columns of text blank. */
function isUnitsRow(row: SampleRow, body: readonly SampleRow[], kinds: CellKinds): boolean {
  const { cells } = row;
  const filled = filledCells(cells);
  if (filled.length > 1 && filled.every((cell) => RULE.test(cell))) return true;
  if (!kinds.isAllText(row) || cells.length !== body[0].cells.length) return false;
  // Marks for gaps and bounds, such as `.` and `<5`, are data. So are words that come again further down.
  if (!filled.some((cell) => UNIT.test(cell))) return false;
  if (body.some((below) => cells.every((cell, column) => cell === '' || below.cells[column] === cell))) return false;
  const columns = new Set(kinds.valueColumns(body));
  if (!cells.some((cell, column) => cell !== '' && columns.has(column))) return false;
  if (filled.every((cell) => BRACKETED.test(cell))) return true;
  if (filled.length < 2 || !cells.every((cell, column) => cell === '' || columns.has(column))) return false;
  // One word across a table of numbers is more likely a mark for missing.
  return columns.size < cells.length || new Set(filled).size > 1;
}
