import { plural } from '@theoremkit/core/internal';
import { strFromU8, strToU8, zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/universal';
import type { RawCell } from '../../cells/raw-table.js';
import { damagedFile } from '../../errors.js';
import { checkShape } from '../../limits.js';
import { unpackParts } from './zip-parts.js';

/** The parser holds a value for every cell of a sheet's rectangle. */
const MAX_SHEET_CELLS = 50_000_000;
const ROW = /<(?:\w+:)?row\s[^<>]*?\br=["']([^"'<>]*)/g;
const FILLED_CELL = /<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)[^<>]*(?<!\/)>/g;
const BAD_ADDRESS = /<(?:\w+:)?c\s[^<>]*?\br=(?!(["'])[A-Z]+\d+\1)/;
const ERROR_TYPE = /(?<=<(?:\w+:)?c\s[^<>]{0,80})\bt="e"/g;
const UNCALCULATED = /<\/f>(<v ?\/>|<v><\/v>)?<\/c>/g;
const TEXT_FORMULA = /t="str"[^<>]*><f[^<]*<\/f>(<v ?\/>|<v><\/v>)<\/c>/g;
const MERGED_RANGE = /<mergeCell ref="[A-Z]+(\d+):[A-Z]+(\d+)"/g;

export interface Sheet {
  readonly name: string;
  readonly rows: readonly (readonly RawCell[])[];
  readonly isHidden: boolean;
}

/** The parser is given only parts that are checked against the limits, since it would unpack and pad anything. */
export async function openWorkbook(bytes: Uint8Array, warnings: string[]): Promise<Sheet[]> {
  try {
    const parts = unpackParts(bytes);
    for (const [path, part] of Object.entries(parts)) {
      const xml = strFromU8(part);
      if (!xml.includes('sheetData')) continue;
      checkExtent(xml);
      warnings.push(...doubtsAbout(xml).filter((doubt) => !warnings.includes(doubt)));
      // The parser drops errors such as #DIV/0! without a word. As text they are reported, like those in CSV.
      if (xml.includes('t="e"')) parts[path] = strToU8(xml.replace(ERROR_TYPE, 't="str"'));
    }
    const tags = strFromU8(parts['xl/workbook.xml']).match(/<(?:\w+:)?sheet\s[^<>]*/g) ?? [];
    const sheets = await readXlsxFile(new Blob([zipSync(parts, { level: 0 })]), { trim: false });
    // Only a sheet that is a chart has no part with cells.
    const charts = strFromU8(parts['xl/_rels/workbook.xml.rels']).match(/\/chartsheet"/g) ?? [];
    if (sheets.filter(({ data }) => !data).length > charts.length) throw new Error('a sheet is missing');
    return sheets.map(({ sheet, data }, i) => ({
      name: sheet,
      rows: (data ?? []) as RawCell[][],
      isHidden: sheets.length === tags.length && /\bstate="(hidden|veryHidden)"/.test(tags[i]),
    }));
  } catch (error) {
    throw damagedFile('workbook', error);
  }
}

function checkExtent(xml: string): void {
  // The parser takes any characters for a column's letters, and pads the row out to there.
  if (BAD_ADDRESS.test(xml)) throw new Error('a cell has a malformed address');
  for (const [, row] of xml.matchAll(ROW)) checkShape(Number(row), 1);
  let rows = 0;
  let columns = 0;
  for (const [, letters, row] of xml.matchAll(FILLED_CELL)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, columnNumber(letters));
  }
  checkShape(rows, columns, MAX_SHEET_CELLS);
}

/** A is 1, Z is 26 and AA is 27. */
function columnNumber(letters: string): number {
  let number = 0;
  for (const letter of letters) number = 26 * number + Number.parseInt(letter, 36) - 9;
  return number;
}

/** Cells that show a value in a spreadsheet, but have none stored. */
function doubtsAbout(xml: string): string[] {
  const doubts: string[] = [];
  const formulas = (xml.match(UNCALCULATED)?.length ?? 0) - (xml.match(TEXT_FORMULA)?.length ?? 0);
  if (formulas > 0) {
    doubts.push(
      `The workbook has ${plural(formulas, 'formula')} with no stored result, read as missing. Open and save it in a spreadsheet.`,
    );
  }
  if ([...xml.matchAll(MERGED_RANGE)].some(([, top, bottom]) => top !== bottom)) {
    doubts.push('The workbook has cells that are merged across rows. Only the first row of each gets the value.');
  }
  return doubts;
}
