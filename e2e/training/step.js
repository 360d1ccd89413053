import { sgd } from '@theoremkit/loscar-sgd';

/** @import { Step } from '@theoremkit/loscar-sgd' */

/** @param {number} size */
export const initOf = (size) => Float32Array.from({ length: size }, (_, j) => 1 + (j % 7));

/**
 * Noisy SGD with momentum on a quadratic. It is synchronous, and holds its thread for `stepMs`.
 * @param {{ data?: { stepMs?: number, fault?: 'exit' | 'throw' | 'nan' } }} [context] Worker 1 has the fault in round 3.
 * @returns {Step}
 */
export default function makeStep({ data: { stepMs = 0, fault } = {} } = {}) {
  const clock = new Int32Array(new SharedArrayBuffer(4));
  return sgd(
    (x, gradient, { worker, round, random }) => {
      if (stepMs > 0) Atomics.wait(clock, 0, 0, stepMs);
      const isFaulty = worker === 1 && round === 3;
      if (isFaulty && fault === 'exit') process.exit(7);
      if (isFaulty && fault === 'throw') throw new RangeError('no such row');
      const noise = isFaulty && fault === 'nan' ? NaN : random.float() - 0.5;
      for (let j = 0; j < x.length; j++) gradient[j] = x[j] + noise;
      return x[0] ** 2 / 2;
    },
    { learningRate: 0.002, momentum: 0.5 },
  );
}
