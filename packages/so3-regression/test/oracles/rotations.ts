// Rotations as quaternions, with no matrices, and what can be worked out from them directly.
import { createRandom } from '@theoremkit/core';

export const total = (values) => values.reduce((a, b) => a + b, 0);
export const average = (values) => total(values) / values.length;
export const inner = (a, b) => total(a.map((value, k) => value * b[k]));
export function many(length, make) {
  const made = [];
  for (let i = 0; i < length; i++) made.push(make(i));
  return made;
}

export function unit(vector) {
  const norm = Math.hypot(...vector);
  return vector.map((value) => value / norm);
}

export const farthest = (a, b) =>
  a.reduce((most, value, k) => Math.max(most, Math.abs(value - b[k])), a.length === b.length ? 0 : NaN);
export const conjugate = ([w, x, y, z]) => [w, -x, -y, -z];
export const cross = (a, b) => [0, 1, 2].map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);
export const about = (axis, angle) => [Math.cos(angle / 2), ...many(3, (k) => (k === axis ? Math.sin(angle / 2) : 0))];

export function times([a, b, c, d], [w, x, y, z]) {
  return [
    a * w - b * x - c * y - d * z,
    a * x + b * w + c * z - d * y,
    a * y - b * z + c * w + d * x,
    a * z + b * y - c * x + d * w,
  ];
}

export const turn = (q, vector) => times(times(q, [0, ...vector]), conjugate(q)).slice(1);
export const axisOf = (q, k = 2) =>
  turn(
    q,
    many(3, (j) => Number(j === k)),
  );
export function matrixOf(q) {
  const axes = many(3, (k) => axisOf(q, k));
  return many(9, (k) => axes[k % 3][Math.floor(k / 3)]);
}

export const fromZyz = (a, b, c) => times(times(about(2, a), about(1, b)), about(2, c));
export const draw = (random) => unit(many(4, random.normal));

export function maierSaupe(bodies) {
  const axes = bodies.map((q) => axisOf(q));
  return total(axes.flatMap((u, i) => axes.slice(0, i).map((v) => (1 - 3 * inner(u, v) ** 2) / 2)));
}

export const handedness = ([a, b, c]) => inner(axisOf(a), cross(axisOf(b), axisOf(c)));

function legendre(l, m, x) {
  let [before, value] = [0, many(m, (k) => (2 * k + 1) * Math.sqrt(1 - x * x)).reduce((a, b) => a * b, 1)];
  for (let n = m + 1; n <= l; n++)
    [before, value] = [value, ((2 * n - 1) * x * value - (n + m - 1) * before) / (n - m)];
  return value;
}

/** Real spherical harmonics without the Condon-Shortley sign, up to a factor for the degree. */
export function harmonics(l, [x, y, z]) {
  return many(2 * l + 1, (k) => {
    const m = Math.abs(k - l);
    const scale = Math.sqrt(many(2 * m, (j) => l - m + 1 + j).reduce((a, b) => a / b, m > 0 ? 2 : 1));
    return scale * legendre(l, m, z) * (k < l ? Math.sin : Math.cos)(m * Math.atan2(y, x));
  });
}

/** Rotations and weights that integrate every function of this degree exactly. */
export function quadrature(degree) {
  const [count, steps] = [Math.floor(degree / 2) + 1, many(degree + 1, (k) => (2 * Math.PI * k) / (degree + 1))];
  const slope = (x) => (count * (x * legendre(count, 0, x) - legendre(count - 1, 0, x))) / (x * x - 1);
  return many(count, (k) => {
    let x = Math.cos((Math.PI * (k + 0.75)) / (count + 0.5));
    for (let i = 0; i < 20; i++) x -= legendre(count, 0, x) / slope(x);
    const weight = 1 / ((1 - x * x) * slope(x) ** 2) / steps.length ** 2;
    return steps.flatMap((a) => steps.map((c) => ({ q: fromZyz(a, Math.acos(x), c), weight })));
  }).flat();
}

/** The kernel without invariance, by listing the bodies' degrees. χₗ is Σ cos mω. */
export function plainKernel(one, other, bodyOrder, bandwidth) {
  if (one.length === 0) return 1;
  const angle = 2 * Math.acos(Math.min(1, Math.abs(inner(one[0], other[0]))));
  let sum = plainKernel(one.slice(1), other.slice(1), bodyOrder, bandwidth);
  for (let l = 1; bodyOrder > 0 && l * (l + 1) <= bandwidth; l++) {
    const character = total(many(2 * l + 1, (k) => Math.cos((k - l) * angle)));
    sum += (2 * l + 1) * character * plainKernel(one.slice(1), other.slice(1), bodyOrder - 1, bandwidth - l * (l + 1));
  }
  return sum;
}

export const rotationsOf = (bodies) => many(bodies, (body) => ({ quaternion: [...'wxyz'].map((part) => part + body) }));
export function rowOf(bodies, more) {
  const row = {};
  for (const [body, q] of bodies.entries()) for (let k = 0; k < 4; k++) row['wxyz'[k] + body] = q[k];
  return Object.assign(row, more);
}

/** Uniform rows with the target `e`. */
export function simulate({ bodies, rows, f = maierSaupe, noise = 0, seed = 1 }) {
  const random = createRandom(seed);
  return many(rows, () => {
    const drawn = many(bodies, () => draw(random));
    return rowOf(drawn, { e: f(drawn) + noise * random.normal() });
  });
}
