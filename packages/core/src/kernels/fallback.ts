// The kernels of assembly/index.ts in JavaScript, adding in the same order. They work on any arrays, so they also
// serve inputs that are too small to be worth copying into WebAssembly's memory.

type VectorKernel = (matrix: number, vector: number, out: number, rows: number, columns: number) => void;

type ProductKernel = (
  left: number,
  right: number,
  out: number,
  rows: number,
  depth: number,
  columns: number,
  scratch: number,
) => void;

/** Arrays are given as byte offsets into the heap. */
export interface Kernels {
  dot(x: number, y: number, length: number): number;
  axpy(scale: number, x: number, y: number, length: number): void;
  readonly addMatrixVector: VectorKernel;
  readonly addTransposeVector: VectorKernel;
  readonly addMatrixProduct: ProductKernel;
  readonly addGram: ProductKernel;
}

export function fallbackKernels(buffer: ArrayBuffer): Kernels {
  const at = (offset: number, length?: number): Float64Array => new Float64Array(buffer, offset, length);
  return {
    dot: (x, y, length) => dotFrom(at(x), 0, at(y, length)),
    axpy: (scale, x, y, length) => axpyInto(scale, at(x), at(y), at(y, length)),
    addMatrixVector: (matrix, vector, out, rows, columns) =>
      addMatrixVector(at(matrix), at(vector, columns), at(out, rows)),
    addTransposeVector: (matrix, vector, out, rows, columns) =>
      addTransposeVector(at(matrix), at(vector, rows), at(out, columns)),
    addMatrixProduct: (left, right, out, rows, depth, columns) =>
      addProduct(at(left), at(right), at(out), rows, depth, columns, false),
    addGram: (left, right, out, rows, depth, columns) =>
      addProduct(at(left), at(right), at(out), rows, depth, columns, true, left === right),
  };
}

/** The dot product of `y` with as much of `x` from `start` on. */
export function dotFrom(x: Float64Array, start: number, y: Float64Array): number {
  const { length } = y;
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    sum0 += x[start + i] * y[i];
    sum1 += x[start + i + 1] * y[i + 1];
    sum2 += x[start + i + 2] * y[i + 2];
    sum3 += x[start + i + 3] * y[i + 3];
  }
  let sum = sum0 + sum2 + (sum1 + sum3);
  for (; i < length; i++) sum += x[start + i] * y[i];
  return sum;
}

export function axpyInto(scale: number, x: Float64Array, y: Float64Array, out: Float64Array): void {
  for (let i = 0; i < out.length; i++) out[i] = y[i] + scale * x[i];
}

export function addMatrixVector(matrix: Float64Array, vector: Float64Array, out: Float64Array): void {
  for (let i = 0; i < out.length; i++) out[i] += dotFrom(matrix, i * vector.length, vector);
}

export function addTransposeVector(matrix: Float64Array, vector: Float64Array, out: Float64Array): void {
  const columns = out.length;
  for (let i = 0; i < vector.length; i++) {
    const scale = vector[i];
    for (let j = 0; j < columns; j++) out[j] += scale * matrix[i * columns + j];
  }
}

/** out += left·right, or leftᵀ·right if `transposed`. With `upperOnly`, entries below the diagonal may be skipped. */
export function addProduct(
  left: Float64Array,
  right: Float64Array,
  out: Float64Array,
  rows: number,
  depth: number,
  columns: number,
  transposed: boolean,
  upperOnly = false,
): void {
  const rowStep = transposed ? 1 : depth;
  const depthStep = transposed ? rows : 1;
  for (let i = 0; i < rows; i++) {
    let j = upperOnly ? i : 0;
    for (; j + 4 <= columns; j += 4) {
      const at = i * columns + j;
      let sum0 = out[at];
      let sum1 = out[at + 1];
      let sum2 = out[at + 2];
      let sum3 = out[at + 3];
      for (let k = 0, l = i * rowStep, r = j; k < depth; k++, l += depthStep, r += columns) {
        const factor = left[l];
        sum0 += factor * right[r];
        sum1 += factor * right[r + 1];
        sum2 += factor * right[r + 2];
        sum3 += factor * right[r + 3];
      }
      out[at] = sum0;
      out[at + 1] = sum1;
      out[at + 2] = sum2;
      out[at + 3] = sum3;
    }
    for (; j < columns; j++) {
      let sum = out[i * columns + j];
      for (let k = 0; k < depth; k++) sum += left[i * rowStep + k * depthStep] * right[k * columns + j];
      out[i * columns + j] = sum;
    }
  }
}
