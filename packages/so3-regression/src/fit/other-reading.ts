// A wrong convention gives valid rotations but hides invariance, which then shows under the right one. A larger model can
// absorb the slip, so the right reading may do no better than tie.
import type { Watch } from '@theoremkit/core/internal/work';
import { basisSize } from '../basis/shape.js';
import type { RotationColumns } from '../input/rotation-columns.js';
import { type Sample, take } from '../sample.js';
import { isTied, isWorse } from './losses.js';
import type { Settings } from './options.js';
import { Search } from './search.js';
import type { Split } from './split.js';
import { tailOf } from './verdicts.js';

interface Convention {
  readonly rotations: readonly RotationColumns[];
  readonly advice: string;
}

/** The share of an invariant winner's squared error that another reading must save. */
const CLEAR_GAIN = 0.1;
const SCALAR_LAST = 'a quaternion has its scalar last, list that column first';

const swapCase = (axes: string): string => (axes < 'a' ? axes.toLowerCase() : axes.toUpperCase());
const reverse = (axes: string): string => [...axes].reverse().join('');

/** Conventions that differ only by fixed turns of the world and the bodies fit alike, so one stands for them all. */
export function otherConventions(rotations: readonly RotationColumns[]): Convention[] {
  const [axes, hasQuaternion] = [rotations.find((one) => one.axes)?.axes, rotations.some((one) => one.quaternion)];
  const withAxes = (change: typeof reverse): Convention => ({
    rotations: rotations.map((one) => (one.axes ? { ...one, axes: change(one.axes) } : one)),
    advice: `Check whether \`axes\` should be ${change(axes ?? '')}. Capitals turn with the body, and lower-case axes stay fixed.`,
  });
  const inverses = {
    rotations: rotations.map((one) => ({ ...one, inverse: !one.inverse })),
    advice: [
      rotations[0].inverse
        ? 'If the columns take the body to the world, leave out `inverse`.'
        : 'If the columns take the world to the body, or hold transposed matrices, set `inverse`.',
      ...(hasQuaternion ? [`If ${SCALAR_LAST}.`] : []),
      ...(axes ? [`Or \`axes\` may be ${swapCase(reverse(axes))}.`] : []),
    ].join(' '),
  };
  const scalarLast = {
    rotations: rotations.map((one) => {
      const { quaternion } = one;
      return quaternion ? { ...one, quaternion: [quaternion[3], ...quaternion.slice(0, 3)] } : one;
    }),
    advice: `If ${SCALAR_LAST}.`,
  };
  const isMixed = (form: 'quaternion' | 'euler'): boolean => new Set(rotations.map((one) => !one[form])).size > 1;
  return [
    inverses,
    ...(axes && (axes[0] !== axes[2] || isMixed('euler')) ? [withAxes(swapCase)] : []),
    ...(axes && axes[0] !== axes[2] ? [withAxes(reverse)] : []),
    ...(isMixed('quaternion') ? [scalarLast] : []),
  ];
}

/** The best convention under which an invariant model matches the winner, and clearly beats those of the given one. */
export function otherReading(
  { best, constant, fits }: Search,
  conventions: readonly Convention[],
  read: (rotations: readonly RotationColumns[]) => Sample,
  { split, settings, confidence }: { split: Split; settings: Settings; confidence: number },
  [watch, from]: [Watch<unknown>, number],
): (Convention & { heldOutError: number }) | undefined {
  const { bodies } = split.sample;
  const { invariant = true, bandwidth = 4, maxSize } = settings;
  const bodyOrder = Math.max(2, best.bodyOrder);
  if (bodies < 2 || !invariant || settings.bodyOrder === 1 || bandwidth < 4) return undefined;
  if (best.invariant && best.loss.mean <= constant.loss.mean / 2) return undefined;
  if (basisSize(bodies, { invariant, bodyOrder, bandwidth }) > maxSize) return undefined;
  const given = fits.reduce((a, b) => (b.invariant && b.loss.mean < a.loss.mean ? b : a), constant).loss;
  const step = (1 - from) / conventions.length;
  const found = conventions.flatMap((convention, k) => {
    if (watch.stoppedBy) return [];
    const sample = take(read(convention.rotations), split.rows);
    const search = new Search({ ...split, sample }, { ...settings, invariant, bodyOrder, method: 'ridge' });
    const { loss } = search.run(watch, from + k * step, from + (k + 1) * step).best;
    const tail = tailOf(search, confidence) / conventions.length;
    const isBetter = isWorse(given, loss, tail, best.invariant ? -CLEAR_GAIN * given.mean : 0);
    return isBetter && isTied(loss, best.loss, constant.loss, tail)
      ? [{ ...convention, heldOutError: Math.sqrt(loss.mean) }]
      : [];
  });
  return found.sort((a, b) => a.heldOutError - b.heldOutError)[0];
}
