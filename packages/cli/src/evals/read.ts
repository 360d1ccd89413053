import { type ResultColumns, USUAL_COLUMNS } from '@theoremkit/behavior-geometry';
import { type Label, Table, TheoremkitError } from '@theoremkit/core';
import { asCategorical, asYesNo, findName } from '@theoremkit/core/internal/table';
import { quote } from '@theoremkit/core/internal/text';
import { readData } from '../flags/read-flags.js';
import { columnList, labelList, splitList } from '../flags/values.js';
import { columnOrFormula, filterRows, isFormula } from '../formula/columns.js';
import type { Warn } from '../output/terminal.js';
import type { EvalsFlags, NewScoreFlags } from './flags.js';

const { model, item, family, condition, score } = USUAL_COLUMNS;
const SUCCESSES = ['passed', 'correct'];
/** A wide table has a column for each item, and MMLU alone has 14,042. */
const MOST_COLUMNS = 100_000;

interface Rows {
  readonly table: Table;
  readonly positive: Label[] | undefined;
  readonly filteredRows: number;
  /** The columns that formulas added. */
  readonly computed: readonly string[];
}

/**
 * The rows that `--where` keeps, with a column for each formula. Names such as 007 and 1.10 stay as they were typed.
 * @param more Further columns: those of `names`, and those of values that may be `formulas`, by option.
 */
export async function readRows(
  file: string,
  flags: EvalsFlags & { score?: string },
  more: { names?: readonly unknown[]; formulas?: Record<string, unknown> },
  warn: Warn,
): Promise<Rows> {
  const texts = (values: readonly unknown[]): string[] => [
    ...new Set(values.filter((value) => typeof value === 'string')),
  ];
  const formulas = { outcome: flags.outcome, score: flags.score, ...more.formulas };
  const names = texts([
    flags.model,
    flags.item,
    ...(more.names ?? []),
    ...model,
    ...item,
    ...family,
    ...condition,
  ]).filter((name) => !findName(name, texts(Object.values(formulas))));
  // Items may be named by numbers, so a wide table's header can look like data.
  const reading = {
    ...flags,
    header: flags.header ?? true,
    categorical: [...(flags.categorical ?? []), ...names],
    used: score,
  };
  const schema = names.map((name) => ({ name, kind: 'categorical' as const }));
  const read = await readData(file, reading, { schema, maxColumns: MOST_COLUMNS });
  warn(read.warnings);
  let table = flags.where === undefined ? read.table : filterRows(read.table, flags.where, warn);
  for (const [option, text] of Object.entries(formulas)) {
    if (typeof text === 'string' && isFormula(table, text)) table = columnOrFormula(table, text, option, warn).table;
  }
  const outcome = texts([formulas.outcome, formulas.score, ...score]).find((name) => findName(name, table.names));
  const positive =
    outcome === undefined ? flags.positive?.flatMap(splitList) : labelList(flags.positive, table.column(outcome));
  const computed = table.names.slice(read.table.names.length);
  return { table, positive, computed, filteredRows: read.table.rowCount - table.rowCount };
}

/** For a table whose outcome was not named. The highest rate of passes is where failures fall least, so those are turned round. */
export function withFailures(table: Table, warn: Warn): { table: Table; outcome?: string } {
  const name = score.map((usual) => findName(usual, table.names)).find(Boolean);
  if (name === undefined) return { table };
  if (!findName(name, SUCCESSES)) {
    warn([`A high ${quote(name)} was counted as the failure. If it is a success, give --outcome "1 - ${name}".`]);
    return { table };
  }
  const column = table.column(name);
  const isShare = column.kind === 'numeric' && !column.values.some((value) => value < 0 || value > 1);
  const passes = isShare
    ? column.values
    : Float64Array.from(asYesNo(asCategorical(column), undefined).flags, (flag) => (flag < 0 ? NaN : flag));
  const outcome = `not ${name}`;
  const failures = Table.from({ [outcome]: passes.map((pass) => 1 - pass) });
  return { table: new Table([...table.columns.filter((own) => own.name !== outcome), ...failures.columns]), outcome };
}

/** A table of scores, and the library's options for its columns. It follows the `fitted` columns of a saved model. */
export async function readScores(
  file: string,
  flags: NewScoreFlags & { family?: string },
  warn: Warn,
  fitted: ResultColumns = {},
): Promise<{ table: Table; columns: ResultColumns; filteredRows: number }> {
  const { model, item, score, outcome } = flags;
  const formulas = (score ?? outcome) === undefined ? { score: fitted.score, outcome: fitted.outcome } : {};
  const { table, positive, computed, filteredRows } = await readRows(
    file,
    flags,
    { names: [flags.family, fitted.model, fitted.item], formulas },
    warn,
  );
  const saved = computed.find((name) => Object.values(formulas).includes(name));
  if (saved !== undefined && !flags.sameScale) requireVaried(table, saved);
  const vectors = columnList(flags.embedding, table.names);
  const embedding = vectors?.length === 1 ? vectors[0] : vectors;
  const ignore = columnList(flags.ignore, table.names);
  return { table, columns: { model, item, score, outcome, positive, embedding, ignore }, filteredRows };
}

/** A saved formula such as "grade >= 70" hides the scale and the labels of what it is given. */
function requireVaried(table: Table, formula: string): void {
  const { codes, categories } = asCategorical(table.column(formula));
  const found = [...new Set(codes)].filter((code) => code >= 0);
  if (found.length !== 1) return;
  throw new TheoremkitError(
    'INVALID_DATA',
    `The saved formula ${quote(formula)} gives ${quote(categories[found[0]])} for every row, as it would on another scale or other labels. Give an \`outcome\` or \`score\` that suits these results. If that one does, give \`sameScale\`.`,
  );
}
