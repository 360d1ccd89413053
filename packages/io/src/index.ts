export type { TableSource } from './bytes/source.js';
export type { ColumnConvention, Conventions, DateOrder, DecimalMark, Format, ReadOptions } from './options.js';
export { type ReadResult, readTable } from './read-table.js';
export { type WriteOptions, writeCsv } from './write-csv.js';
