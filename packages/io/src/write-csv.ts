import { type Column, type Label, Table, type TableInput } from '@theoremkit/core';
import { checkOptions, rule } from '@theoremkit/core/internal/options';
import { formatDate } from '@theoremkit/core/internal/table';
import type { DecimalMark } from './options.js';

export interface WriteOptions {
  /** With a decimal comma, semicolons part the fields, as spreadsheets then expect. Default: a point. */
  decimal?: DecimalMark;
}

const CHUNK_LENGTH = 1 << 16;
const STARTS_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
// A sign followed by nothing but the parts of a number cannot call a function or reach a cell.
const SIGNED_NUMBER = /^ *[-+][$€£¥]?[\d.,' \u00a0\u202f]*(e[-+]?\d+)?[%$€£¥]?$/i;
// Readers that guess the delimiter split at semicolons, tabs and bars too, and at spaces if a row has no comma.
const NEEDS_QUOTES = /[",;|\t\r\n]|^ | $/;
const NEEDS_QUOTES_ALONE = /[",;|\t\r\n ]/;

/**
 * A table as CSV with a header, in chunks of text. Missing cells are empty, and dates are in UTC.
 * Text that a spreadsheet would run as a formula gets a leading apostrophe.
 * @example [...writeCsv([{ name: '=A1', change: -5 }])].join(''); // "name,change\n'=A1,-5\n"
 */
export function* writeCsv(data: TableInput, options: WriteOptions = {}): Iterable<string> {
  checkOptions(options, { decimal: rule.oneOf('.', ',') });
  const { decimal = '.' } = options;
  const delimiter = decimal === ',' ? ';' : ',';
  const table = Table.from(data);
  if (table.columns.length === 0) return;
  const needsQuotes = table.columns.length === 1 ? NEEDS_QUOTES_ALONE : NEEDS_QUOTES;
  const field = (label: Label): string => toField(label, needsQuotes, decimal);
  const writers = table.columns.map((column) => fieldWriter(column, field));
  let chunk = `${table.names.map(field).join(delimiter)}\n`;
  for (let row = 0; row < table.rowCount; row++) {
    let line = writers[0](row);
    for (let column = 1; column < writers.length; column++) line += delimiter + writers[column](row);
    // Readers skip a line with nothing but delimiters, so its first missing cell is spelt out.
    chunk += line.length < writers.length ? `""${line}\n` : `${line}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  if (chunk) yield chunk;
}

function fieldWriter(column: Column, field: (label: Label) => string): (row: number) => string {
  if (column.kind === 'categorical') {
    const fields = column.categories.map(field);
    return (row) => fields[column.codes[row]] ?? '';
  }
  const format = column.kind === 'date' ? formatDate : field;
  return (row) => (Number.isNaN(column.values[row]) ? '' : format(column.values[row]));
}

function toField(label: Label, needsQuotes: RegExp, decimal: DecimalMark): string {
  if (typeof label !== 'string')
    return decimal === ',' ? toField(String(label).replace('.', ','), needsQuotes, decimal) : String(label);
  const text = STARTS_FORMULA.test(label) && !SIGNED_NUMBER.test(label) ? `'${label}` : label;
  return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
