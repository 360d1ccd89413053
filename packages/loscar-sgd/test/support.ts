import { expect } from 'vitest';
import { sgd } from '../src/index.js';

export const refusal = (code, message) =>
  expect.objectContaining({ name: 'TheoremkitError', code, message: expect.stringMatching(message) });

export const bitsOf = (vector) => Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength).toString('hex');

export const last = (reports) => [...reports].at(-1);

/** A gradient that depends on every field of its context, so that a replay that gets one wrong shows it. */
export function tangledStep(momentum = 0) {
  return sgd(
    (x, out, { worker, step, round, random }) => {
      for (let j = 0; j < x.length; j++) out[j] = x[j] - Math.sin(worker + j + step / 7 + round / 3) + random.float();
      return x[0] ** 2;
    },
    { learningRate: 0.02, momentum },
  );
}
