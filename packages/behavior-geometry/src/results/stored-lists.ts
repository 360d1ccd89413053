import type { Label } from '@theoremkit/core';
import { damaged, labelsFromJson } from '@theoremkit/core/internal/model';
import { indexByName } from './columns.js';

export function namesFromJson(stored: unknown, path: string): Label[] {
  const names = labelsFromJson(stored, path);
  if (names.length > 0 && indexByName(names).size === names.length) return [...names];
  throw damaged(path, 'a list of different names');
}

export function numbersFromJson(stored: unknown, path: string, length: number): number[] {
  if (Array.isArray(stored) && stored.length === length && stored.every(Number.isFinite)) return [...stored];
  throw damaged(path, `a list of ${length} numbers`);
}

/** Lists of one length. Where `rows` or `columns` is not given, any will do. */
export function rowsFromJson(stored: unknown, path: string, rows?: number, columns?: number): number[][] {
  if (!Array.isArray(stored) || stored.length !== (rows ?? Math.max(1, stored.length))) {
    throw damaged(path, `a list of ${rows ?? 'some'} lists`);
  }
  return stored.map((row, i) => numbersFromJson(row, `${path}[${i}]`, columns ?? stored[0]?.length ?? 1));
}

/** Only a fit with `positive` has them. */
export function outcomesFromJson(stored: unknown): { outcomes?: string[] } {
  return stored === undefined ? {} : { outcomes: labelsFromJson(stored, 'outcomes').map(String) };
}
