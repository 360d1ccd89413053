// Kernels at byte offsets: rows and squares are float32, vectors and signals float64. Each adds its terms in the
// same order as its fallback in src/kernels/fallback.ts, so the two agree to the bit.

/** Σ row[i]·vector[i], as four interleaved partial sums and then the tail. */
export function dotRow(row: usize, vector: usize, length: usize): f64 {
  let even = f64x2.splat(0);
  let odd = f64x2.splat(0);
  const end = row + length * 4;
  for (; row + 16 <= end; row += 16, vector += 32) {
    even = f64x2.add(even, f64x2.mul(widen(row), v128.load(vector)));
    odd = f64x2.add(odd, f64x2.mul(widen(row + 8), v128.load(vector, 16)));
  }
  const both = f64x2.add(even, odd);
  let total = f64x2.extract_lane(both, 0) + f64x2.extract_lane(both, 1);
  for (; row < end; row += 4, vector += 8) total += f64(load<f32>(row)) * load<f64>(vector);
  return total;
}

/** vector += scale·row */
export function addRow(scale: f64, row: usize, vector: usize, length: usize): void {
  const factor = f64x2.splat(scale);
  const end = row + length * 4;
  for (; row + 16 <= end; row += 16, vector += 32) {
    v128.store(vector, f64x2.add(v128.load(vector), f64x2.mul(factor, widen(row))));
    v128.store(vector, f64x2.add(v128.load(vector, 16), f64x2.mul(factor, widen(row + 8))), 16);
  }
  for (; row < end; row += 4, vector += 8) store<f64>(vector, load<f64>(vector) + scale * f64(load<f32>(row)));
}

/** out = leftᵀ·right, for squares whose side is a multiple of 4. Each 4 × 4 tile stays in registers. */
export function crossProduct(left: usize, right: usize, out: usize, side: usize): void {
  const stride = side * 4;
  for (let i: usize = 0; i < stride; i += 16) {
    for (let j: usize = 0; j < stride; j += 16) {
      let a = f32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let from = left + i, at = right + j, end = at + side * stride; at < end; from += stride, at += stride) {
        const four = v128.load(at);
        a = f32x4.add(a, f32x4.mul(v128.load32_splat(from), four));
        b = f32x4.add(b, f32x4.mul(v128.load32_splat(from, 4), four));
        c = f32x4.add(c, f32x4.mul(v128.load32_splat(from, 8), four));
        d = f32x4.add(d, f32x4.mul(v128.load32_splat(from, 12), four));
      }
      const corner = out + i * side + j;
      v128.store(corner, a);
      v128.store(corner + stride, b);
      v128.store(corner + 2 * stride, c);
      v128.store(corner + 3 * stride, d);
    }
  }
}

/** Two rows at a time of its twin in src/kernels/fallback.ts. */
export function foldSegment(
  segment: usize,
  length: usize,
  twiceLevel: f64,
  tapers: usize,
  rows: usize,
  out: usize,
): void {
  const level = f64x2.splat(twiceLevel);
  const middle = segment + (length >> 1) * 8;
  const part = rows * 16;
  for (let t: usize = 0; t < rows * 8; t += 16, out += 32) {
    const early = v128.load(segment + t);
    const late = loadBackwards(segment + length * 8 - t);
    const before = loadBackwards(middle - t);
    const after = v128.load(middle + t);
    const outer = v128.load(tapers + t);
    const inner = v128.load(tapers + rows * 8 + t);
    const outerSum = f64x2.mul(outer, f64x2.sub(f64x2.add(early, late), level));
    const innerSum = f64x2.mul(inner, f64x2.sub(f64x2.add(before, after), level));
    const outerDifference = f64x2.mul(outer, f64x2.sub(early, late));
    const innerDifference = f64x2.mul(inner, f64x2.sub(before, after));
    storeRows(out, f64x2.add(outerSum, innerSum));
    storeRows(out + part, f64x2.sub(outerSum, innerSum));
    storeRows(out + 2 * part, f64x2.sub(outerDifference, innerDifference));
    storeRows(out + 3 * part, f64x2.add(outerDifference, innerDifference));
  }
}

function loadBackwards(at: usize): v128 {
  const pair = v128.load(at - 8);
  return f64x2.shuffle(pair, pair, 1, 0);
}

function storeRows(out: usize, pair: v128): void {
  const narrow = f32x4.demote_f64x2_zero(pair);
  v128.store32_lane(out, narrow, 0);
  v128.store32_lane(out + 16, narrow, 1);
}

/** out = weightsᵀ·table, where weights has 4 columns, and table a multiple of 8. Each 4 × 8 tile stays in registers. */
export function combineRows(weights: usize, table: usize, out: usize, rows: usize, columns: usize): void {
  const stride = columns * 4;
  for (let top = table; top < table + stride; top += 32, out += 32) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let e = a;
    let f = a;
    let g = a;
    let h = a;
    for (let from = weights, at = top, end = weights + rows * 16; from < end; from += 16, at += stride) {
      const low = v128.load(at);
      const high = v128.load(at, 16);
      let weight = v128.load32_splat(from);
      a = f32x4.add(a, f32x4.mul(weight, low));
      b = f32x4.add(b, f32x4.mul(weight, high));
      weight = v128.load32_splat(from, 4);
      c = f32x4.add(c, f32x4.mul(weight, low));
      d = f32x4.add(d, f32x4.mul(weight, high));
      weight = v128.load32_splat(from, 8);
      e = f32x4.add(e, f32x4.mul(weight, low));
      f = f32x4.add(f, f32x4.mul(weight, high));
      weight = v128.load32_splat(from, 12);
      g = f32x4.add(g, f32x4.mul(weight, low));
      h = f32x4.add(h, f32x4.mul(weight, high));
    }
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out + stride, c);
    v128.store(out + stride, d, 16);
    v128.store(out + 2 * stride, e);
    v128.store(out + 2 * stride, f, 16);
    v128.store(out + 3 * stride, g);
    v128.store(out + 3 * stride, h, 16);
  }
}

/** row[i] *= factors[i], for a length that is a multiple of 4. */
export function scaleRow(row: usize, factors: usize, length: usize): void {
  for (const end = row + length * 4; row < end; row += 16, factors += 16) {
    v128.store(row, f32x4.mul(v128.load(row), v128.load(factors)));
  }
}

/** Runs the four biquads of src/kernels/biquads.ts over two signals at once. `filter` holds the gain, then the feedback. */
export function filterPair(filter: usize, first: usize, second: usize, count: usize, step: isize): void {
  const level = loadPair(first, second);
  let x1 = f64x2.splat(0);
  let x2 = x1;
  let p1 = x1;
  let p2 = x1;
  let q1 = x1;
  let q2 = x1;
  let r1 = x1;
  let r2 = x1;
  let s1 = x1;
  let s2 = x1;
  for (; count > 0; count--, first += 8 * step, second += 8 * step) {
    const x = f64x2.sub(loadPair(first, second), level);
    const p = biquad(x, x2, p1, p2, filter + 8);
    const q = biquad(p, p2, q1, q2, filter + 24);
    const r = biquad(q, q2, r1, r2, filter + 40);
    const s = biquad(r, r2, s1, s2, filter + 56);
    const out = f64x2.mul(v128.load64_splat(filter), s);
    v128.store64_lane(first, out, 0);
    v128.store64_lane(second, out, 1);
    x2 = x1;
    x1 = x;
    p2 = p1;
    p1 = p;
    q2 = q1;
    q1 = q;
    r2 = r1;
    r1 = r;
    s2 = s1;
    s1 = s;
  }
}

function biquad(x: v128, x2: v128, y1: v128, y2: v128, feedback: usize): v128 {
  const early = f64x2.sub(f64x2.sub(x, x2), f64x2.mul(v128.load64_splat(feedback, 8), y2));
  return f64x2.sub(early, f64x2.mul(v128.load64_splat(feedback), y1));
}

function loadPair(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

function widen(pair: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(pair));
}
