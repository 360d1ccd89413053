import { createRandom, dot } from '@theoremkit/core';
import { fitRotations } from '@theoremkit/so3-regression';
import { type Part, result } from '../result.js';
import { NOISE, relativeError, type Simulated, simulate } from './maier-saupe.js';

// Σ aₗχₗ with these weights has s = 2 derivatives, so with d = 3 the squared error should fall as N^(−4/7).
const WEIGHTS = Array.from({ length: 60 }, (_, k) => ((k + 1) * (k + 2)) ** -1.25);
const THEORY = 4 / 7;

function roughEnergies({ quaternions }: Simulated): number[] {
  return quaternions.map(([one, other]) => {
    const half = Math.acos(Math.min(1, Math.abs(dot(one, other))));
    return dot(
      WEIGHTS,
      WEIGHTS.map((_, k) => Math.sin((2 * k + 3) * half) / Math.sin(half)),
    );
  });
}

/** The exponent of projection's error for two bodies, with the bandwidth chosen on held-out rows. */
export const learningRate: Part = async function* () {
  const test = simulate(2, 20_000, 0);
  const [truth, deviation] = [roughEnergies(test), Math.sqrt(NOISE * dot(WEIGHTS, WEIGHTS))];
  const [few, many] = [100, 31_623].map((rows) => {
    const errors = [1, 2, 3, 4, 5].map((seed) => {
      const [train, random] = [simulate(2, rows, seed), createRandom(seed).stream('rough')];
      const target = roughEnergies(train).map((energy) => energy + deviation * random.normal());
      const { model } = fitRotations(train.columns, {
        target,
        rotations: train.rotations,
        invariant: true,
        method: 'projection',
      });
      return relativeError(model.predict(test.columns), truth);
    });
    return errors.reduce((a, b) => a + b) / errors.length;
  });
  const exponent = Math.log(few / many) / Math.log(316.23);
  const detail = `${exponent.toFixed(2)}, from errors of ${few.toPrecision(3)} and ${many.toPrecision(3)}`;
  yield result({
    case: 'exponent from 100 to 31,623 rows',
    peer: '4/7',
    ratio: exponent / THEORY,
    target: null,
    detail,
  });
};
