import { TheoremkitError } from '@theoremkit/core';
import { DAY_MS, findName, quote, quoteList } from '@theoremkit/core/internal';
import type { ByteStream } from '../../bytes/byte-stream.js';
import type { RawCell, RawTable } from '../../cells/raw-table.js';
import type { ReadContext } from '../../context.js';
import { invalidFile } from '../../errors.js';
import { CellGrid } from '../../layout/cell-grid.js';
import { isBlank } from '../../layout/grid.js';
import { openWorkbook, type Sheet } from './workbook.js';

/** Where the parser puts serial number 0: a time with no date falls on this day. */
const DAY_ZERO = Date.UTC(1899, 11, 30);

export async function readXlsx(bytes: ByteStream, context: ReadContext): Promise<RawTable> {
  const sheets = await openWorkbook(await bytes.peek(Infinity), context.warnings);
  const { sheet } = context.options;
  const { rows } = sheet === undefined ? likeliestSheet(sheets, context.warnings) : namedSheet(sheets, sheet);
  // Empty columns to the left of the table would otherwise count in the names c1, c2, ….
  const margin = rows.reduce((least, row) => Math.min(least, firstFilled(row)), Infinity);
  const grid = new CellGrid(context);
  for (const row of rows) grid.addRow(row.slice(margin).map(repairTime));
  return grid.finish();
}

function firstFilled(row: readonly RawCell[]): number {
  const index = row.findIndex((cell) => !isBlank(cell));
  return index < 0 ? Infinity : index;
}

function namedSheet(sheets: readonly Sheet[], wanted: string | number): Sheet {
  const names = sheets.map(({ name }) => name);
  const name = typeof wanted === 'string' ? findName(wanted, names) : undefined;
  const sheet = sheets[name === undefined ? Number(wanted) - 1 : names.indexOf(name)];
  if (sheet) return sheet;
  throw new TheoremkitError(
    'INVALID_OPTION',
    `There is no \`sheet\` ${quote(wanted)}. The sheets are ${quoteList(names)}.`,
  );
}

/** The first visible sheet with a table, which passes over a cover sheet of notes. */
function likeliestSheet(sheets: readonly Sheet[], warnings: string[]): Sheet {
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  const visible = filled.filter(({ isHidden }) => !isHidden);
  const chosen = visible.find(holdsTable) ?? visible[0] ?? filled[0];
  if (!chosen) throw invalidFile('The workbook holds no data.');
  const others = filled.filter((sheet) => sheet !== chosen).map(({ name }) => name);
  if (others.length > 0)
    warnings.push(`Read the sheet ${quote(chosen.name)}. To read ${quoteList(others)} instead, set \`sheet\`.`);
  return chosen;
}

function holdsTable({ rows }: Sheet): boolean {
  return rows.slice(0, 100).filter((row) => row.filter((cell) => !isBlank(cell)).length > 1).length > 1;
}

/** Times are stored as fractions of a day, and the parser rounds them down: 17:05:10 can arrive as 17:05:09.999. */
function repairTime(cell: RawCell): RawCell {
  if (!(cell instanceof Date)) return cell;
  const time = cell.getTime();
  const repaired = new Date((time + 1) % 10 === 0 ? time + 1 : time);
  const isTimeOfDay = time >= DAY_ZERO && time < DAY_ZERO + DAY_MS;
  return isTimeOfDay ? repaired.toISOString().slice(11, 19) : repaired;
}
