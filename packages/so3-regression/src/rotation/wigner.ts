// Real Wigner matrices by the Clebsch-Gordan recursion Dˡ = P(Dˡ⁻¹ ⊗ D¹)Pᵀ, with a sparse P. O(l²) for each degree.
import { type Matrix, TheoremkitError } from '@theoremkit/core';
import { checkValue, isList, rule } from '@theoremkit/core/internal/options';
import { quote } from '@theoremkit/core/internal/text';
import { couplingTensor } from './coupling.js';
import { fromMatrix, fromQuaternion } from './matrices.js';

export const MOST_DEGREE = 34;
const DEGREE = rule.integer(0, MOST_DEGREE);

/** A stack holds D⁰, D¹, … one after another. This is where a degree starts. */
export function startOf(degree: number): number {
  return ((degree * (4 * degree * degree - 1)) / 3) | 0;
}

/** The entries of P that are not 0, row by row, with each one's index into Dˡ⁻¹ and into D¹. */
interface Sparse {
  readonly ends: Int32Array;
  readonly lower: Int32Array;
  readonly first: Int32Array;
  readonly values: Float64Array;
}

const sparse: Sparse[] = [];
const half = new Float64Array(6 * MOST_DEGREE);

function sparseCoupling(degree: number): Sparse {
  const tensor = couplingTensor(degree, degree - 1, 1);
  const [side, width] = [2 * degree + 1, 3 * (2 * degree - 1)];
  const kept = Int32Array.from(tensor.keys()).filter((k) => tensor[k] !== 0);
  sparse[degree] = {
    ends: new Int32Array(side).map((_, m) => kept.filter((k) => k < (m + 1) * width).length),
    lower: kept.map((k) => Math.floor((k % width) / 3)),
    first: kept.map((k) => k % 3),
    values: Float64Array.from(kept, (k) => Math.sqrt(side) * tensor[k]),
  };
  return sparse[degree];
}

/** Writes P(A ⊗ B)Pᵀ to `out`, where A is the matrix of the degree below in `lowers`, and B that of degree 1 in `firsts`. */
function couple(degree: number, lowers: Float64Array, firsts: Float64Array, out: Float64Array): void {
  const { ends, lower, first, values } = sparse[degree] ?? sparseCoupling(degree);
  const side = 2 * degree + 1;
  const below = side - 2;
  const from = startOf(degree - 1);
  const row = half;
  for (let m = 0, e = 0, to = startOf(degree); m < side; m++) {
    for (let j = 0; j < 3 * below; j++) row[j] = 0;
    for (const end = ends[m]; e < end; e++) {
      const b = 1 + 3 * first[e];
      const y = values[e] * firsts[b];
      const z = values[e] * firsts[b + 1];
      const x = values[e] * firsts[b + 2];
      for (let j = 0, a = from + lower[e] * below; j < 3 * below; j += 3, a++) {
        const entry = lowers[a];
        row[j] += entry * y;
        row[j + 1] += entry * z;
        row[j + 2] += entry * x;
      }
    }
    for (let k = 0, f = 0; k < side; k++) {
      let total = 0;
      for (const end = ends[k]; f < end; f++) total += values[f] * row[3 * lower[f] + first[f]];
      out[to++] = total;
    }
  }
}

/** D¹ is the rotation with its axes in the order y, z, x. */
const ENTRY_OF_FIRST = Int32Array.of(4, 5, 3, 7, 8, 6, 1, 2, 0);

/** Fills a stack up to `degree`, which is at least 1. */
export function fillStack(rotation: Float64Array, degree: number, stack: Float64Array): void {
  stack[0] = 1;
  for (let k = 0; k < 9; k++) stack[1 + k] = rotation[ENTRY_OF_FIRST[k]];
  if (degree > 1) fillSecond(rotation, stack);
  for (let l = 3; l <= degree; l++) couple(l, stack, stack, stack);
}

const ROOT_3 = Math.sqrt(3);

/** D², written out since most fits end there. It is how xy, yz, 3z² − 1, xz and x² − y² turn. */
function fillSecond(r: Float64Array, stack: Float64Array): void {
  for (let k = 10; k < 35; k++) stack[k] = 0;
  addProduct(r, 0, 3, 1, stack, 10);
  addProduct(r, 3, 6, 1, stack, 15);
  addProduct(r, 6, 6, ROOT_3 / 2, stack, 20);
  addProduct(r, 0, 6, 1, stack, 25);
  addProduct(r, 0, 0, 0.5, stack, 30);
  addProduct(r, 3, 3, -0.5, stack, 30);
}

/** Adds the harmonics of degree 2 in the product of two coordinates of Ru, whose rows of R start at `a` and `b`. */
function addProduct(r: Float64Array, a: number, b: number, scale: number, out: Float64Array, at: number): void {
  const xx = r[a] * r[b];
  const yy = r[a + 1] * r[b + 1];
  out[at] += scale * (r[a] * r[b + 1] + r[a + 1] * r[b]);
  out[at + 1] += scale * (r[a + 1] * r[b + 2] + r[a + 2] * r[b + 1]);
  out[at + 2] += (scale / ROOT_3) * (2 * r[a + 2] * r[b + 2] - xx - yy);
  out[at + 3] += scale * (r[a] * r[b + 2] + r[a + 2] * r[b]);
  out[at + 4] += scale * (xx - yy);
}

/** A stack of the generators Gˡ, the derivatives of Dˡ under a turn about one axis, by the product rule. */
export function generators(axis: number, degree: number): Float64Array {
  const [stack, identity, term] = [0, 1, 2].map(() => new Float64Array(startOf(degree + 1)));
  fillStack(Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1), degree, identity);
  const [cross, u, v] = [new Float64Array(9), (axis + 1) % 3, (axis + 2) % 3];
  [cross[3 * v + u], cross[3 * u + v]] = [1, -1];
  fillStack(cross, 1, stack);
  for (let l = 2; l <= degree; l++) {
    couple(l, stack, identity, stack);
    couple(l, identity, stack, term);
    for (let k = startOf(l); k < startOf(l + 1); k++) stack[k] += term[k];
  }
  return stack;
}

const matrix = new Float64Array(9);
let scratch = new Float64Array(0);

/**
 * The real Wigner matrix Dˡ, by which the real spherical harmonics of this degree turn: Yₗ(Ru) = Dˡ(R)Yₗ(u). Orders run
 * from −l to l, without the Condon-Shortley sign. `rotation` is a quaternion w, x, y, z, or a matrix, flat or by rows.
 * @example wigner([1, 0, 0, 0], 2); // the identity, as { rows: 5, columns: 5, values }
 */
export function wigner(rotation: ArrayLike<number> | readonly (readonly number[])[], degree: number): Matrix {
  checkValue('degree', degree, DEGREE);
  const entries = (Array.isArray(rotation) && rotation.length === 3 ? rotation.flat() : rotation) as ArrayLike<number>;
  let isValid = isList(entries) && (entries.length === 4 || entries.length === 9);
  for (let k = 0; isValid && k < entries.length; k++) isValid = Number.isFinite(entries[k]);
  const fault = isValid
    ? (entries.length === 4 ? fromQuaternion : fromMatrix)(entries, matrix)
    : `it must be 4 or 3 × 3 numbers, got ${quote(rotation)}`;
  if (fault) throw new TheoremkitError('INVALID_DATA', `\`rotation\` is not a rotation: ${fault}.`);
  if (scratch.length < startOf(degree + 2)) scratch = new Float64Array(startOf(degree + 2));
  fillStack(matrix, degree, scratch);
  const side = 2 * degree + 1;
  return { rows: side, columns: side, values: scratch.slice(startOf(degree), startOf(degree + 1)) };
}
