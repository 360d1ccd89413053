export { type ErrorCode, TheoremkitError } from './errors.js';
export type { Backend } from './kernels/load.js';
export type { CategoryPredicate, Predicate, Range, RangePredicate } from './predicate/predicate.js';
export { createRandom, type Random } from './random.js';
export type { CategoricalColumn, Cell, Column, ColumnSchema, Label, OrderedColumn } from './table/column.js';
export { Table, type TableInput } from './table/table.js';
export type { ColumnOption, TrainingColumns } from './table/training-data.js';
export type { LongWorkOptions, Progress, StopReason } from './watch.js';
