import { TheoremkitError } from '../errors.js';
import { isList } from '../options.js';
import { quote } from '../text.js';

/** The argument called `name` as a `Float64Array`: itself if it is one, and otherwise a copy. */
export function toVector(input: unknown, name: string): Float64Array {
  if (input instanceof Float64Array) return input;
  checkNumbers(input, name);
  return new Float64Array(input);
}

/** Refuses what a typed array would quietly turn into a number, such as `null` or text. */
export function checkNumbers(input: unknown, name: string, row?: number): asserts input is ArrayLike<number> {
  if (input instanceof Float64Array) return;
  const path = (): string => (row === undefined ? name : `${name}[${row}]`);
  if (!isList(input)) {
    throw new TheoremkitError('INVALID_DATA', `${path()} must be an array of numbers, got ${quote(input)}.`);
  }
  for (let i = 0; i < input.length; i++) {
    if (typeof input[i] === 'number') continue;
    throw new TheoremkitError('INVALID_DATA', `${path()}[${i}] must be a number, got ${quote(input[i])}.`);
  }
}
