// Kernels on rows and squares of float32 values and vectors of float64 ones, at byte offsets. Each adds its terms in the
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

function widen(pair: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(pair));
}
