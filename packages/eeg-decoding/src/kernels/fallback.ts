/** The functions of assembly/index.ts, which documents them. */
export interface Kernels {
  dotRow(row: number, vector: number, length: number): number;
  addRow(scale: number, row: number, vector: number, length: number): void;
}

export function fallbackKernels(buffer: ArrayBuffer): Kernels {
  const [f32, f64] = [new Float32Array(buffer), new Float64Array(buffer)];
  return {
    dotRow(row, vector, length) {
      const end = row / 4 + length;
      let [i, j, a, b, c, d] = [row / 4, vector / 8, 0, 0, 0, 0];
      for (; i + 4 <= end; i += 4, j += 4) {
        a += f32[i] * f64[j];
        b += f32[i + 1] * f64[j + 1];
        c += f32[i + 2] * f64[j + 2];
        d += f32[i + 3] * f64[j + 3];
      }
      let total = a + c + (b + d);
      for (; i < end; i++, j++) total += f32[i] * f64[j];
      return total;
    },
    addRow(scale, row, vector, length) {
      for (let i = row / 4, j = vector / 8, end = i + length; i < end; i++, j++) f64[j] += scale * f32[i];
    },
  };
}
