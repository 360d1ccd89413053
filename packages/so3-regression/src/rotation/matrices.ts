// A rotation is nine numbers, row after row, that take a body's coordinates to the world's.
import { createRandom } from '@theoremkit/core';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { formatQuantity } from '@theoremkit/core/internal/text';

export type Quaternion = [w: number, x: number, y: number, z: number];

/** Rounding to three decimals stays well within this, and columns that are no rotation do not. */
const TOLERANCE = 0.01;
const [first, second] = [new Float64Array(9), new Float64Array(9)];

/** Writes the rotation to `out`, or says why there is none. */
export function fromQuaternion(quaternion: ArrayLike<number>, out: Float64Array): string | undefined {
  const w = quaternion[0];
  const x = quaternion[1];
  const y = quaternion[2];
  const z = quaternion[3];
  const square = w * w + x * x + y * y + z * z;
  const norm = Math.sqrt(square);
  if (!(Math.abs(norm - 1) <= TOLERANCE))
    return `a quaternion's norm must be within 1% of 1, and this one's is ${formatQuantity(Math.min(norm, 1e99))}`;
  const s = 2 / square;
  out[0] = 1 - s * (y * y + z * z);
  out[1] = s * (x * y - w * z);
  out[2] = s * (x * z + w * y);
  out[3] = s * (x * y + w * z);
  out[4] = 1 - s * (x * x + z * z);
  out[5] = s * (y * z - w * x);
  out[6] = s * (x * z - w * y);
  out[7] = s * (y * z + w * x);
  out[8] = 1 - s * (x * x + y * y);
  return undefined;
}

/** Writes the nearest rotation to `out`, or says why there is none. */
export function fromMatrix(entries: ArrayLike<number>, out: Float64Array): string | undefined {
  out.set(entries);
  // Newton-Schulz steps to the polar factor, each of which squares the error.
  for (let step = 0; step < 4; step++) {
    relative(out, 0, out, 0, first);
    if (step === 0 && !first.every((entry, k) => Math.abs(entry - (k % 4 ? 0 : 1)) <= 2 * TOLERANCE))
      return "a matrix's rows must be unit vectors at right angles, within 1%";
    for (let k = 0; k < 9; k++) first[k] = ((k % 4 ? 0 : 3) - first[k]) / 2;
    relative(invert(out), 0, first, 0, second);
    out.set(second);
  }
  const [a, b, c, d, e, f, g, h, i] = out;
  const determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);
  return determinant < 0 ? 'the determinant is −1, so this is a reflection' : undefined;
}

/** As in SciPy, `axes` in capitals turn with the body (intrinsic), and in lower case they stay fixed. */
export function fromEuler(angles: ArrayLike<number>, axes: string, radiansPerUnit: number, out: Float64Array): void {
  out.fill(0);
  out[0] = out[4] = out[8] = 1;
  for (const k of axes < 'a' ? [2, 1, 0] : [0, 1, 2]) {
    const axis = 'xyzXYZ'.indexOf(axes[k]);
    const [u, v] = [3 * ((axis + 1) % 3), 3 * ((axis + 2) % 3)];
    const [cos, sin] = [Math.cos(angles[k] * radiansPerUnit), Math.sin(angles[k] * radiansPerUnit)];
    for (let j = 0; j < 3; j++) {
      const along = out[u + j];
      out[u + j] = cos * along - sin * out[v + j];
      out[v + j] = sin * along + cos * out[v + j];
    }
  }
}

/** Transposes, in place, each of the matrices that stand one after another. */
export function invert(matrices: Float64Array): Float64Array {
  for (let at = 0; at < matrices.length; at += 9) {
    for (let i = 1; i < 3; i++) {
      for (let j = 0; j < i; j++) {
        const entry = matrices[at + 3 * i + j];
        matrices[at + 3 * i + j] = matrices[at + 3 * j + i];
        matrices[at + 3 * j + i] = entry;
      }
    }
  }
  return matrices;
}

/** AᵀB, for the matrices that start at `a` in `left` and at `b` in `right`. */
export function relative(left: Float64Array, a: number, right: Float64Array, b: number, out: Float64Array): void {
  for (let i = 0; i < 3; i++) {
    for (let j = 0; j < 3; j++) {
      out[3 * i + j] =
        left[a + i] * right[b + j] + left[a + 3 + i] * right[b + 3 + j] + left[a + 6 + i] * right[b + 6 + j];
    }
  }
}

/**
 * Unit quaternions, drawn uniformly over all rotations (the Haar measure).
 * @example const [[w, x, y, z]] = randomRotations(1, { seed: 7 });
 */
export function randomRotations(count: number, options: { seed?: number } = {}): Quaternion[] {
  checkValue('count', count, rule.integer(0, 2e7));
  checkOptions(options, { seed: rule.seed });
  const random = createRandom(options.seed ?? 0);
  return Array.from({ length: count }, () => {
    const draws = [random.normal(), random.normal(), random.normal(), random.normal()];
    const norm = Math.hypot(...draws);
    return draws.map((draw) => draw / norm) as Quaternion;
  });
}
