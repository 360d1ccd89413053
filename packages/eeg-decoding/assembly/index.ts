// Kernels on a row of float32 values and a vector of float64 ones, at byte offsets. Each adds its terms in the same
// order as its fallback in src/kernels/fallback.ts, so the two agree to the bit.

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

function widen(pair: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(pair));
}
