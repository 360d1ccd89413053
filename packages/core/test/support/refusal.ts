import { expect } from 'vitest';
import { TheoremkitError } from '../../src/errors.js';

/** Asserts that `work` throws a TheoremkitError with this code, whose message contains or matches `message`. */
export function expectRefusal(work, code, message) {
  let thrown: unknown;
  try {
    work();
  } catch (error) {
    thrown = error;
  }
  expect(thrown).toBeInstanceOf(TheoremkitError);
  expect(thrown.code).toBe(code);
  expect(thrown.message).toMatch(message);
}
