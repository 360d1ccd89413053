export type { TableSource } from './bytes/source.js';
export type { ReadOptions } from './options.js';
export { type ReadResult, readTable } from './read-table.js';
export { writeCsv } from './write-csv.js';
