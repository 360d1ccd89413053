// The labels of several columns, matched across them.

import { type Label, TheoremkitError } from '@theoremkit/core';
import { foldCaseAndSpacing, labelToNumber } from '@theoremkit/core/internal/table';
import { quoteList } from '@theoremkit/core/internal/text';
import type { Names } from '../results/columns.js';

/** A column, with a key for each code that is equal where the behaviour is. */
export interface Behaviours {
  readonly codes: Int32Array;
  readonly keys: readonly string[];
}

const YES_OR_NO = new Map(Object.entries({ yes: '1', true: '1', 1: '1', no: '0', false: '0', 0: '0' }));
/** A label with this share of a column, and this many rows, is not absent from another by chance. */
const COMMON = { share: 0.1, rows: 5 };

/** One column may have "Yes" or 1 where another has "yes", "1.0" or true. */
export function matchBehaviours(columns: readonly Names[]): Behaviours[] {
  const spelt = columns.map(({ codes, labels }) => ({ codes, keys: labels.map(keyOf) }));
  if (!spelt.every(({ keys }) => keys.every((key) => YES_OR_NO.has(key)))) return spelt;
  return spelt.map(({ codes, keys }) => ({ codes, keys: keys.map((key) => YES_OR_NO.get(key) as string) }));
}

function keyOf(label: Label): string {
  const number = labelToNumber(label);
  return Number.isNaN(number) ? foldCaseAndSpacing(String(label)) : String(number);
}

/** Refuses a column that shares no label with the others, or has a common one of its own in place of one of theirs. */
export function requireSameLabels(columns: readonly Behaviours[], options: readonly string[]): void {
  const all = columns.map((column) => ({ has: new Set(column.keys), common: commonKeys(column) }));
  if (all.every(({ has }) => [...has].every((key) => YES_OR_NO.get(key) === key))) return;
  for (const [k, own] of all.entries()) {
    const others = all.filter((other) => other !== own);
    const isOnlyHere = (key: string): boolean => others.every(({ has }) => !has.has(key));
    const lacked = others[0].common.filter((key) => !own.has.has(key) && others[1].common.includes(key));
    const isRespelt = lacked.length > 0 && own.common.some(isOnlyHere);
    if (!isRespelt && ![...own.has].every(isOnlyHere)) continue;
    const theirs = isRespelt ? lacked : [...new Set(others.flatMap(({ has }) => [...has]))];
    throw new TheoremkitError(
      'INVALID_DATA',
      `\`${options[k]}\` has ${quoteList([...own.has].filter(isOnlyHere), 3)} where the other columns have ${quoteList(theirs, 3)}, so they never match. Spell them alike. If these really are different behaviours, give \`sameLabels\`.`,
    );
  }
}

function commonKeys({ codes, keys }: Behaviours): string[] {
  const counts = new Map<string, number>();
  for (const code of codes) if (code >= 0) counts.set(keys[code], (counts.get(keys[code]) ?? 0) + 1);
  const least = Math.max(COMMON.rows, COMMON.share * codes.length);
  return [...counts].filter(([, count]) => count >= least).map(([key]) => key);
}
