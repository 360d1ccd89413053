import type { OrderedColumn } from '@theoremkit/core';
import { Form } from '../cells/plain-number.js';
import { isFlaggedNumber } from './parse-number.js';
import type { Survey } from './survey.js';

/** A column read under one convention: a decimal mark, or an order of day and month. */
export interface Reading<Convention> {
  readonly convention: Convention;
  /** The value of each word: NaN if it is missing or does not fit. */
  readonly wordValues: Float64Array;
  /** How many cells do not fit. */
  readonly misfitCount: number;
  /** Whether a plain number fits. */
  fitsNumber(form: number, value: number): boolean;
}

/** A column with more kinds of misfit than this is text, unless they are also rare. */
const FEW_KINDS = 3;
const RARE_SHARE = 0.1;

/** Parses each word once. Gives up, with `undefined`, as soon as the column is plainly text. */
export function readWords(
  survey: Survey,
  parse: (text: string, code: number) => number,
): { wordValues: Float64Array; misfitCount: number } | undefined {
  const wordValues = new Float64Array(survey.wordCounts.length).fill(NaN);
  let misfitCount = 0;
  let kinds = 0;
  for (const code of survey.words) {
    const text = survey.column.word(code);
    wordValues[code] = parse(text, code);
    if (!Number.isNaN(wordValues[code])) continue;
    misfitCount += survey.wordCounts[code];
    // Each flagged number is a word of its own, but they are all of one kind.
    if (survey.numberCount > 0 && isFlaggedNumber(text)) continue;
    if (++kinds > FEW_KINDS && misfitCount > RARE_SHARE * survey.valueCount && !survey.schema) return undefined;
  }
  return { wordValues, misfitCount };
}

/** The first row of each of the first few kinds of misfit. */
export function misfitRows(survey: Survey, { wordValues, fitsNumber }: Reading<unknown>): number[] {
  const { forms, values, length } = survey.column;
  const rowOfKind = new Map<number, number>();
  for (let row = 0; row < length && rowOfKind.size < FEW_KINDS; row++) {
    const [form, value] = [forms[row], values[row]];
    if (form === Form.Empty) continue;
    const fits =
      form === Form.Word ? survey.wordCounts[value] === 0 || !Number.isNaN(wordValues[value]) : fitsNumber(form, value);
    const kind = form === Form.Word ? value : -1;
    if (!fits && !rowOfKind.has(kind)) rowOfKind.set(kind, row);
  }
  return [...rowOfKind.values()];
}

/** The first row with a word that two readings disagree on, or −1. */
export function disputedWordRow(survey: Survey, [one, other]: readonly Reading<unknown>[]): number {
  const code = survey.words.find((word) => one.wordValues[word] !== other.wordValues[word]);
  return code === undefined ? -1 : survey.rowOfWord(code);
}

/** Turns the raw cells into the column's values in place, since a copy would double the memory. */
export function toOrderedColumn(
  survey: Survey,
  kind: OrderedColumn['kind'],
  { wordValues }: Reading<unknown>,
): OrderedColumn {
  const { forms, values, length } = survey.column;
  if (survey.numberCount < length) {
    for (let row = 0; row < length; row++) {
      if (forms[row] === Form.Word) values[row] = wordValues[values[row] | 0];
      else if (forms[row] === Form.Empty) values[row] = NaN;
    }
  }
  return { name: survey.name, kind, values: values.subarray(0, length) };
}
