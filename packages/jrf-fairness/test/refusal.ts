import { expect } from 'vitest';

export function expectRefusal(work, code, message) {
  expect(work).toThrow(
    expect.objectContaining({ name: 'TheoremkitError', code, message: expect.stringMatching(message) }),
  );
}
