import { filterOneWay } from './biquads.js';

/** The functions of assembly/index.ts, which documents them. */
export interface Kernels {
  dotRow(row: number, vector: number, length: number): number;
  addRow(scale: number, row: number, vector: number, length: number): void;
  crossProduct(left: number, right: number, out: number, side: number): void;
  /**
   * Splits a tapered segment into its even and odd parts, and folds each again for the even and the odd bins: one
   * column of four matrices of `rows` × 4. `rows` is even, and the segment's first sample is repeated after its last.
   */
  foldSegment(segment: number, length: number, twiceLevel: number, tapers: number, rows: number, out: number): void;
  combineRows(weights: number, table: number, out: number, rows: number, columns: number): void;
  scaleRow(row: number, factors: number, length: number): void;
  filterPair(filter: number, first: number, second: number, count: number, step: number): void;
}

export function fallbackKernels(buffer: ArrayBuffer): Kernels {
  const [f32, f64] = [new Float32Array(buffer), new Float64Array(buffer)];
  const add = (factor: number, from: number, to: number, length: number): void => {
    for (let j = 0; j < length; j++) f32[to + j] += Math.fround(factor * f32[from + j]);
  };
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
    crossProduct(left, right, out, side) {
      f32.fill(0, out / 4, out / 4 + side * side);
      for (let i = 0; i < side; i++) {
        for (let k = 0; k < side; k++)
          add(f32[left / 4 + k * side + i], right / 4 + k * side, out / 4 + i * side, side);
      }
    },
    foldSegment(segment, length, twiceLevel, tapers, rows, out) {
      const [start, middle, part] = [segment / 8, segment / 8 + (length >> 1), 4 * rows];
      for (let t = 0, at = out / 4; t < rows; t++, at += 4) {
        const early = f64[start + t];
        const late = f64[start + length - t];
        const before = f64[middle - t];
        const after = f64[middle + t];
        const outer = f64[tapers / 8 + t];
        const inner = f64[tapers / 8 + rows + t];
        const outerSum = outer * (early + late - twiceLevel);
        const innerSum = inner * (before + after - twiceLevel);
        const outerDifference = outer * (early - late);
        const innerDifference = inner * (before - after);
        f32[at] = outerSum + innerSum;
        f32[at + part] = outerSum - innerSum;
        f32[at + 2 * part] = outerDifference - innerDifference;
        f32[at + 3 * part] = outerDifference + innerDifference;
      }
    },
    combineRows(weights, table, out, rows, columns) {
      f32.fill(0, out / 4, out / 4 + 4 * columns);
      for (let k = 0; k < 4 * rows; k++)
        add(f32[weights / 4 + k], table / 4 + (k >> 2) * columns, out / 4 + (k % 4) * columns, columns);
    },
    filterPair(filter, first, second, count, step) {
      const biquads = { gain: f64[filter / 8], feedback: f64.subarray(filter / 8 + 1) };
      for (const from of [first / 8, second / 8]) filterOneWay(biquads, f64, from, from + count * step, step);
    },
    scaleRow(row, factors, length) {
      for (let i = 0; i < length; i++) f32[row / 4 + i] *= f32[factors / 4 + i];
    },
  };
}
