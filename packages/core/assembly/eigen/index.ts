// The steps of src/decompose/eigen.ts. src/kernels/eigen-fallback.ts describes each, and its arguments.
// A module of its own, so that a library that needs no eigenvectors does not carry it.

import { axpy, dot } from '../index';

const NEGLIGIBLE: f64 = 1e-20;
const LEAST_RADIUS: f64 = 1e-140;

export function tridiagonalise(matrix: usize, size: usize, diagonal: usize, beside: usize, work: usize): void {
  const stride = size * 8;
  for (let k: usize = 0; k < size; k++) {
    const corner = matrix + k * (stride + 8);
    const v = corner + 8;
    const length = size - k - 1;
    const head = length > 0 ? load<f64>(v) : 0;
    const tail = length > 1 ? dot(v + 8, v + 8, length - 1) : 0;
    store<f64>(diagonal + k * 8, load<f64>(corner));
    store<f64>(beside + k * 8, head);
    store<f64>(corner, 0);
    if (tail <= NEGLIGIBLE * NEGLIGIBLE) continue;

    const norm = sqrt(head * head + tail);
    const image = head > 0 ? -norm : norm;
    const tau = 1 / (norm * (norm + abs(head)));
    store<f64>(beside + k * 8, image);
    store<f64>(v, head - image);
    store<f64>(corner, tau);

    memory.fill(work, 0, length * 8);
    for (let i: usize = 0, row = v + stride; i < length; i++, row += stride + 8) {
      const entry = load<f64>(v + i * 8);
      const across = dotAndAdd(row + 8, v + i * 8 + 8, entry, work + i * 8 + 8, length - i - 1);
      store<f64>(work + i * 8, tau * (load<f64>(work + i * 8) + load<f64>(row) * entry + across));
    }
    axpy(-0.5 * tau * dot(work, v, length), v, work, length);
    for (let i: usize = 0, row = v + stride; i < length; i++, row += stride + 8) {
      subtractCrossed(row, v + i * 8, work + i * 8, length - i);
    }
  }
}

/** Returns row·x and adds scale·row to y, in one reading of the row. */
function dotAndAdd(row: usize, x: usize, scale: f64, y: usize, length: usize): f64 {
  const scales = f64x2.splat(scale);
  let low = f64x2.splat(0);
  let high = f64x2.splat(0);
  const end = row + length * 8;
  for (; row + 32 <= end; row += 32, x += 32, y += 32) {
    const first = v128.load(row);
    const second = v128.load(row, 16);
    low = addProduct(low, first, v128.load(x));
    high = addProduct(high, second, v128.load(x, 16));
    v128.store(y, addProduct(v128.load(y), scales, first));
    v128.store(y, addProduct(v128.load(y, 16), scales, second), 16);
  }
  const pair = f64x2.add(low, high);
  let sum = f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  for (; row < end; row += 8, x += 8, y += 8) {
    sum += load<f64>(row) * load<f64>(x);
    store<f64>(y, load<f64>(y) + scale * load<f64>(row));
  }
  return sum;
}

/** row -= v[0]·w + w[0]·v */
function subtractCrossed(row: usize, v: usize, w: usize, length: usize): void {
  const a = v128.load64_splat(v);
  const b = v128.load64_splat(w);
  const end = row + length * 8;
  for (; row + 32 <= end; row += 32, v += 32, w += 32) {
    v128.store(row, f64x2.sub(v128.load(row), combine(a, v128.load(w), b, v128.load(v))));
    v128.store(row, f64x2.sub(v128.load(row, 16), combine(a, v128.load(w, 16), b, v128.load(v, 16))), 16);
  }
  for (; row < end; row += 8, v += 8, w += 8) {
    const term = f64x2.extract_lane(a, 0) * load<f64>(w) + f64x2.extract_lane(b, 0) * load<f64>(v);
    store<f64>(row, load<f64>(row) - term);
  }
}

export function diagonalise(diagonal: usize, beside: usize, size: usize, log: usize, logEnd: usize): usize {
  for (let top: usize = 0; top < size; ) {
    let bottom = top;
    for (; bottom + 1 < size; bottom++) {
      const around = abs(load<f64>(diagonal + bottom * 8)) + abs(load<f64>(diagonal + bottom * 8, 8));
      if (abs(load<f64>(beside + bottom * 8)) <= f64.EPSILON * around + NEGLIGIBLE) break;
    }
    if (bottom === top) {
      top++;
      continue;
    }
    if (log + (bottom - top + 1) * 16 > logEnd) return 0;

    const first = load<f64>(diagonal + top * 8);
    const coupling = load<f64>(beside + top * 8);
    const slope = (load<f64>(diagonal + top * 8, 8) - first) / (2 * coupling);
    const root = sqrt(slope * slope + 1);
    let pivot = load<f64>(diagonal + bottom * 8) - first + coupling / (slope < 0 ? slope - root : slope + root);
    let sine: f64 = 1;
    let cosine: f64 = 1;
    let moved: f64 = 0;
    let row = bottom;
    for (; row > top; row--, log += 16) {
      const off = load<f64>(beside + row * 8 - 8);
      const bulge = sine * off;
      const kept = cosine * off;
      const radius = sqrt(bulge * bulge + pivot * pivot);
      if (radius < LEAST_RADIUS) break;
      store<f64>(beside + row * 8, radius);
      sine = bulge / radius;
      cosine = pivot / radius;
      const lower = load<f64>(diagonal + row * 8) - moved;
      const turn = (load<f64>(diagonal + row * 8 - 8) - lower) * sine + 2 * cosine * kept;
      moved = sine * turn;
      store<f64>(diagonal + row * 8, lower + moved);
      pivot = cosine * turn - kept;
      store<f64>(log, cosine);
      store<f64>(log, sine, 8);
    }
    store<f64>(diagonal + row * 8, load<f64>(diagonal + row * 8) - moved);
    store<f64>(beside + row * 8, pivot);
    store<f64>(beside + bottom * 8, 0);
    store<f64>(log, row as f64);
    store<f64>(log, bottom as f64, 8);
    log += 16;
  }
  return log;
}

export function backTransform(strip: usize, reach: usize, matrix: usize, size: usize, log: usize, logEnd: usize): void {
  while (logEnd > log) {
    const top = load<f64>(logEnd - 16) as usize;
    const bottom = load<f64>(logEnd - 8) as usize;
    if (top <= reach) {
      rotate(strip + top * 64, bottom - top, logEnd - 32);
      reach = max(reach, bottom);
    }
    logEnd -= (bottom - top + 1) * 16;
  }
  for (let k = size - 1; k-- > 0; ) {
    const corner = matrix + k * (size + 1) * 8;
    if (load<f64>(corner) !== 0) reflect(strip + (k + 1) * 64, size - k - 1, corner + 8, load<f64>(corner));
  }
}

/** One sweep's rotations, last first. The row that two of them share stays in registers. */
function rotate(row: usize, count: usize, log: usize): void {
  let a = v128.load(row);
  let b = v128.load(row, 16);
  let c = v128.load(row, 32);
  let d = v128.load(row, 48);
  for (const end = row + count * 64; row < end; row += 64, log -= 16) {
    const cosine = v128.load64_splat(log);
    const sine = v128.load64_splat(log, 8);
    let next = v128.load(row, 64);
    v128.store(row, combine(cosine, a, sine, next));
    a = f64x2.sub(f64x2.mul(cosine, next), f64x2.mul(sine, a));
    next = v128.load(row, 80);
    v128.store(row, combine(cosine, b, sine, next), 16);
    b = f64x2.sub(f64x2.mul(cosine, next), f64x2.mul(sine, b));
    next = v128.load(row, 96);
    v128.store(row, combine(cosine, c, sine, next), 32);
    c = f64x2.sub(f64x2.mul(cosine, next), f64x2.mul(sine, c));
    next = v128.load(row, 112);
    v128.store(row, combine(cosine, d, sine, next), 48);
    d = f64x2.sub(f64x2.mul(cosine, next), f64x2.mul(sine, d));
  }
  v128.store(row, a);
  v128.store(row, b, 16);
  v128.store(row, c, 32);
  v128.store(row, d, 48);
}

/** rows -= tau·v·(vᵀ·rows) */
function reflect(rows: usize, count: usize, v: usize, tau: f64): void {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  const end = rows + count * 64;
  for (let row = rows, at = v; row < end; row += 64, at += 8) {
    const entry = v128.load64_splat(at);
    a = addProduct(a, entry, v128.load(row));
    b = addProduct(b, entry, v128.load(row, 16));
    c = addProduct(c, entry, v128.load(row, 32));
    d = addProduct(d, entry, v128.load(row, 48));
  }
  const scale = f64x2.splat(-tau);
  a = f64x2.mul(a, scale);
  b = f64x2.mul(b, scale);
  c = f64x2.mul(c, scale);
  d = f64x2.mul(d, scale);
  for (let row = rows, at = v; row < end; row += 64, at += 8) {
    const entry = v128.load64_splat(at);
    v128.store(row, addProduct(v128.load(row), entry, a));
    v128.store(row, addProduct(v128.load(row, 16), entry, b), 16);
    v128.store(row, addProduct(v128.load(row, 32), entry, c), 32);
    v128.store(row, addProduct(v128.load(row, 48), entry, d), 48);
  }
}

function combine(a: v128, x: v128, b: v128, y: v128): v128 {
  return f64x2.add(f64x2.mul(a, x), f64x2.mul(b, y));
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}
