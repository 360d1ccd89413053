import { type ColumnOption, type Label, type Positive, TheoremkitError } from '@theoremkit/core';
import { type OptionRules, rule } from '@theoremkit/core/internal/options';
import {
  asCategorical,
  type ColumnSource,
  findName,
  MISSING_CODE,
  POSITIVE_RULE,
  resolveColumn,
} from '@theoremkit/core/internal/table';
import { quoteList } from '@theoremkit/core/internal/text';

/** Where a table keeps its results. Without a column of items it is wide: a row for each model, a column for each item. */
export interface ResultColumns {
  /** Default: `model`. */
  model?: ColumnOption;
  /** Default: `item`. */
  item?: ColumnOption;
  /** Numbers, true and false, or yes and no. Default: `score`. */
  score?: ColumnOption;
  /** In place of `score`: labels, of which `positive` scores 1 and the others 0. */
  outcome?: ColumnOption;
  positive?: Positive;
  /** A column of vectors (arrays, or JSON text), or the names of several columns of numbers. */
  embedding?: string | readonly string[];
  /** The columns of a wide table that are not items. */
  ignore?: readonly string[];
}

export const RESULT_RULES: OptionRules<ResultColumns> = {
  model: rule.column,
  item: rule.column,
  score: rule.column,
  outcome: rule.column,
  positive: POSITIVE_RULE,
  embedding: rule.either(rule.text, rule.texts),
  ignore: rule.texts,
};

export type Role = 'model' | 'item' | 'score' | 'family' | 'condition' | 'position';

/** The names, in any case, by which each column is found when no option gives it. */
export const USUAL_COLUMNS: Readonly<Record<Role, readonly string[]>> = {
  model: ['model', 'model_name', 'model_id', 'system'],
  item: ['item', 'item_id', 'question_id', 'task_id', 'doc_id', 'prompt_id', 'question', 'task', 'problem', 'prompt'],
  score: ['score', 'outcome', 'passed', 'correct'],
  family: ['family'],
  condition: ['condition'],
  position: ['position'],
};

/** The column that was `given` for a role, or else one with a usual name. */
export function columnFor(role: Role, given: ColumnOption | undefined, source: ColumnSource): ColumnOption | undefined {
  return given ?? USUAL_COLUMNS[role].map((name) => findName(name, source.names)).find(Boolean);
}

export function required(option: string, column: ColumnOption | undefined, source: ColumnSource): ColumnOption {
  if (column !== undefined) return column;
  throw new TheoremkitError(
    'UNKNOWN_COLUMN',
    `Give \`${option}\`, the name of a column. The columns are ${quoteList(source.names, 30)}.`,
  );
}

/** What names are matched by. The number 7 is the header "7", and a header's spaces are tidied when it is read. */
export function nameKey(label: Label): string {
  return String(label).replace(/\s+/g, ' ').trim().normalize();
}

export function indexByName(labels: readonly Label[]): Map<string, number> {
  return new Map(labels.map((label, index) => [nameKey(label), index]));
}

/** Indices into `labels`, which all occur and are in order of first appearance. −1 is missing. */
export interface Names {
  readonly codes: Int32Array;
  readonly labels: readonly Label[];
}

export function readNames(source: ColumnSource, column: ColumnOption, option: string): Names {
  const { codes, categories } = asCategorical(resolveColumn(source, column, option));
  const recoded = new Int32Array(categories.length).fill(MISSING_CODE);
  const codeOf = new Map<string, number>();
  const labels: Label[] = [];
  let isChanged = false;
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    if (code === MISSING_CODE || recoded[code] !== MISSING_CODE) continue;
    const key = nameKey(categories[code]);
    if (!codeOf.has(key)) codeOf.set(key, labels.push(categories[code]) - 1);
    recoded[code] = codeOf.get(key) as number;
    isChanged ||= recoded[code] !== code;
  }
  return { codes: isChanged ? codes.map((code) => (code === MISSING_CODE ? code : recoded[code])) : codes, labels };
}

/** The names in an optional column. Without one, every row has the name `sole`. */
export function namesOr(sole: Label, source: ColumnSource, column: ColumnOption | undefined, option: string): Names {
  if (column !== undefined) return readNames(source, column, option);
  return { codes: new Int32Array(source.rowCount), labels: [sole] };
}
