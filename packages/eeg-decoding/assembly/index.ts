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
