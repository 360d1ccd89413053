import { type Column, type ColumnSchema, Table } from '@theoremkit/core';
import { findName, parseIsoDate, quote } from '@theoremkit/core/internal';
import type { RawTable } from '../cells/raw-table.js';
import type { ReadContext } from '../context.js';
import { distinctNames } from '../layout/names.js';
import { toCategoricalColumn } from './categories.js';
import { holdsLists, IP_ADDRESS, type ListOdds, listOdds, twinDigits, twinSpellings } from './codes.js';
import { chooseOrder, type DateReading, dateReadings, toDateColumn } from './dates.js';
import { misfitError, misfitWarnings, type NearMiss } from './misfits.js';
import { chooseMark, type NumberReading, numberReadings, toNumericColumn } from './numbers.js';
import type { Reading } from './reading.js';
import { Survey } from './survey.js';

/** A column's readings that fit every cell. With none, it is text. */
interface Verdict {
  readonly survey: Survey;
  readonly numbers?: readonly NumberReading[];
  readonly dates?: readonly DateReading[];
  readonly nearMiss?: NearMiss;
  readonly lists?: ListOdds;
}

/** Gives each column its type. All are judged before any is converted, so that one can settle a doubt in another. */
export function typedTable(raw: RawTable, context: ReadContext): Table {
  const { warnings } = context;
  const names = distinctNames(raw.columns, warnings);
  const schemas = matchSchema(names, context.options.schema ?? []);
  const codes = context.options.categorical?.map((name) => findName(name, names)) ?? [];
  const verdicts = raw.columns.map((column, i) =>
    judge(new Survey(names[i], column, schemas.get(names[i]), codes.includes(names[i]), raw, context), context),
  );
  warnings.push(...misfitWarnings(verdicts.flatMap(({ nearMiss }) => nearMiss ?? [])));

  const marks = conventionsShown(verdicts.map(({ numbers, lists }) => (lists === 'likely' ? undefined : numbers)));
  const orders = conventionsShown(verdicts.map(({ dates }) => dates));
  const gapWords = new Set(verdicts.flatMap(({ survey, numbers, dates }) => (numbers || dates ? survey.gapWords : [])));
  const convert = ({ survey, numbers, dates, lists }: Verdict): Column => {
    if (numbers && !(lists && holdsLists(survey, lists, marks, warnings)))
      return toNumericColumn(survey, chooseMark(survey, numbers, marks, raw.delimiter, context), context);
    const reading = dates && chooseOrder(survey, dates, orders, warnings);
    return reading ? toDateColumn(survey, reading, warnings) : toCategoricalColumn(survey, gapWords, context);
  };
  return new Table(verdicts.map(convert));
}

/** Every cell as it was written. */
export function textTable(raw: RawTable): Table {
  return new Table(
    distinctNames(raw.columns, []).map((name, i) => {
      const { codes, texts } = raw.columns[i].asWritten();
      return { name, kind: 'categorical', codes, categories: texts };
    }),
  );
}

/** The schema of each of the file's columns that has one. An exact name wins over one in another case. */
function matchSchema(names: readonly string[], schema: readonly ColumnSchema[]): Map<string, ColumnSchema> {
  const matched = new Map<string, ColumnSchema>();
  for (const column of schema) {
    const name = findName(column.name, names);
    if (name !== undefined && (name === column.name || !matched.has(name))) matched.set(name, column);
  }
  return matched;
}

function judge(survey: Survey, context: ReadContext): Verdict {
  const wanted = survey.schema?.kind;
  if (wanted === 'categorical' || (!wanted && isText(survey, context))) return { survey };

  const numbers = wanted === 'date' ? [] : numberReadings(survey, context);
  // Leading zeros and long integers mark identifiers, which are text whatever else stands beside them.
  if (!wanted && numbers.some(({ hasCodes }) => hasCodes)) return { survey };
  if (numbers.some(fits)) return judgeNumbers(survey, numbers.filter(fits), context);
  const dates = wanted === 'numeric' ? [] : dateReadings(survey, context);
  if (dates.some(fits)) return { survey, dates: dates.filter(fits) };

  const misses: NearMiss[] = [
    ...numbers.map((reading) => ({ survey, kind: 'numeric' as const, reading })),
    ...dates.map((reading) => ({ survey, kind: 'date' as const, reading })),
  ];
  const nearest = misses.sort((a, b) => a.reading.misfitCount - b.reading.misfitCount).at(0);
  if (wanted && nearest) throw misfitError(nearest);
  return { survey, nearMiss: nearest && nearest.reading.misfitCount < survey.valueCount ? nearest : undefined };
}

/** Of text that a format declares, only ISO dates are converted, since they lose nothing. */
function isText(survey: Survey, { options }: ReadContext): boolean {
  const holdsOnly = (test: (text: string) => boolean): boolean =>
    survey.numberCount === 0 && survey.words.length > 0 && survey.words.every((code) => test(survey.column.word(code)));
  if (survey.holdsCodes) return true;
  if (survey.isDeclaredText) return !holdsOnly((text) => !Number.isNaN(parseIsoDate(text)));
  return !options.decimal && holdsOnly((text) => IP_ADDRESS.test(text));
}

function judgeNumbers(survey: Survey, numbers: readonly NumberReading[], { options, warnings }: ReadContext): Verdict {
  if (survey.schema) return { survey, numbers };
  const hasCommas = !options.decimal && numbers[0].convention === ',' && survey.words.length === 0;
  const lists = hasCommas ? listOdds(survey) : undefined;
  const twins = lists === 'likely' ? undefined : (twinSpellings(survey) ?? twinDigits(survey, numbers[0].wordValues));
  if (!twins) return { survey, numbers, lists };
  // In a sheet they can differ only as text, which someone chose, and elsewhere as exact decimals.
  if (survey.table.typing) return { survey };
  warnings.push(
    `Column ${quote(survey.name)} has ${twins}, which were read as one number. If they are codes, name the column in \`categorical\`.`,
  );
  return { survey, numbers, lists };
}

function fits({ misfitCount }: Reading<unknown>): boolean {
  return misfitCount === 0;
}

/** The conventions of the columns that can be read in only one way. */
function conventionsShown<Convention>(
  columns: readonly (readonly Reading<Convention>[] | undefined)[],
): Set<Convention> {
  return new Set(columns.flatMap((readings) => (readings?.length === 1 ? [readings[0].convention] : [])));
}
