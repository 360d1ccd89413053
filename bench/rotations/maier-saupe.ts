import { createRandom, dot } from '@theoremkit/core';
import { type Quaternion, type RotationColumns, randomRotations, type Vector } from '@theoremkit/so3-regression';

/** The noise's variance, as a share of the energy's. */
export const NOISE = 0.1;

export interface Simulated {
  readonly quaternions: Quaternion[][];
  readonly columns: Record<string, Float64Array>;
  readonly rotations: RotationColumns[];
  /** Without noise. */
  readonly energies: number[];
  readonly torques: Vector[][];
}

/** `handed` adds that multiple of the determinant of three axes to the energy's column, and to nothing else. */
export function simulate(bodies: number, count: number, seed: number, handed = 0): Simulated {
  const [drawn, random] = [randomRotations(bodies * count, { seed }), createRandom(seed).stream('noise')];
  const quaternions = Array.from({ length: count }, (_, row) => drawn.slice(row * bodies, (row + 1) * bodies));
  const axes = quaternions.map((row) =>
    row.map(([w, x, y, z]) => [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)]),
  );
  const total = (values: number[]): number => values.reduce((a, b) => a + b, 0);
  const energies = axes.map((row) =>
    total(row.flatMap((u, i) => row.slice(0, i).map((v) => (1 - 3 * dot(u, v) ** 2) / 2))),
  );
  const about = (u: number[], others: number[][], a: number, b: number): number =>
    total(others.map((v) => 3 * dot(u, v) * (u[a] * v[b] - u[b] * v[a])));
  const torques = axes.map((row) =>
    row.map((u): Vector => [about(u, row, 1, 2), about(u, row, 2, 0), about(u, row, 0, 1)]),
  );

  const determinant = ([u, v, w]: number[][]): number =>
    total(u.map((entry, k) => entry * (v[(k + 1) % 3] * w[(k + 2) % 3] - v[(k + 2) % 3] * w[(k + 1) % 3])));
  const deviation = Math.sqrt((NOISE * bodies * (bodies - 1)) / 10);
  const columns: Simulated['columns'] = {
    energy: Float64Array.from(
      energies,
      (energy, row) => energy + (handed && handed * determinant(axes[row])) + deviation * random.normal(),
    ),
  };
  const rotations = Array.from({ length: bodies }, (_, body) => ({
    quaternion: [...'wxyz'].map((part) => part + body),
  }));
  for (const [body, { quaternion }] of rotations.entries()) {
    for (const [k, name] of quaternion.entries()) columns[name] = Float64Array.from(quaternions, (row) => row[body][k]);
  }
  return { quaternions, columns, rotations, energies, torques };
}

/** The squared error, as a share of the truth's square. */
export function relativeError(found: readonly (number | null)[], truth: readonly number[]): number {
  return truth.reduce((total, value, k) => total + (value - (found[k] ?? NaN)) ** 2, 0) / dot(truth, truth);
}
