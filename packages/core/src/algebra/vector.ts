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
function checkNumbers(input: unknown, name: string): asserts input is ArrayLike<number> {
  if (!isList(input)) throw notNumbers(name, input);
  if (input instanceof Float64Array || input instanceof Float32Array) return;
  for (let i = 0; i < input.length; i++) if (typeof input[i] !== 'number') throw notANumber(`${name}[${i}]`, input[i]);
}

export function notNumbers(name: string, found: unknown): TheoremkitError {
  return new TheoremkitError('INVALID_DATA', `${name} must be an array of numbers, got ${quote(found)}.`);
}

export function notANumber(name: string, found: unknown): TheoremkitError {
  return new TheoremkitError('INVALID_DATA', `${name} must be a number, got ${quote(found)}.`);
}
