// Kernels on float64 values at byte offsets; matrices are row-major. Each adds its terms in the same order as its
// fallback in src/kernels/fallback.ts, and none fuses a product with a sum, so the two agree to the bit.

/** Σ x[i]·y[i], as four interleaved partial sums and then the tail. */
export function dot(x: usize, y: usize, length: usize): f64 {
  let low = f64x2.splat(0);
  let high = f64x2.splat(0);
  const end = x + length * 8;
  for (; x + 32 <= end; x += 32, y += 32) {
    low = addProduct(low, v128.load(x), v128.load(y));
    high = addProduct(high, v128.load(x, 16), v128.load(y, 16));
  }
  const pair = f64x2.add(low, high);
  let sum = f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  for (; x < end; x += 8, y += 8) sum += load<f64>(x) * load<f64>(y);
  return sum;
}

/** y += scale·x */
export function axpy(scale: f64, x: usize, y: usize, length: usize): void {
  const scales = f64x2.splat(scale);
  const end = x + length * 8;
  for (; x + 32 <= end; x += 32, y += 32) {
    v128.store(y, addProduct(v128.load(y), scales, v128.load(x)));
    v128.store(y, addProduct(v128.load(y, 16), scales, v128.load(x, 16)), 16);
  }
  for (; x < end; x += 8, y += 8) store<f64>(y, load<f64>(y) + scale * load<f64>(x));
}

/** out += matrix·vector */
export function addMatrixVector(matrix: usize, vector: usize, out: usize, rows: usize, columns: usize): void {
  for (let i: usize = 0; i < rows; i++) {
    store<f64>(out + i * 8, load<f64>(out + i * 8) + dot(matrix + i * columns * 8, vector, columns));
  }
}

/** out += matrixᵀ·vector */
export function addTransposeVector(matrix: usize, vector: usize, out: usize, rows: usize, columns: usize): void {
  for (let i: usize = 0; i < rows; i++) axpy(load<f64>(vector + i * 8), matrix + i * columns * 8, out, columns);
}

/** out += left·right, where left is rows × depth. `scratch` holds (rows + 7)·depth + 16 values. */
export function addMatrixProduct(
  left: usize,
  right: usize,
  out: usize,
  rows: usize,
  depth: usize,
  columns: usize,
  scratch: usize,
): void {
  addTiles(left, depth * 8, 8, right, out, rows, depth, columns, scratch, false);
}

/**
 * out += leftᵀ·right, where left is depth × rows. If left and right are one block, entries below the diagonal may be
 * skipped.
 */
export function addGram(
  left: usize,
  right: usize,
  out: usize,
  rows: usize,
  depth: usize,
  columns: usize,
  scratch: usize,
): void {
  addTiles(left, 8, rows * 8, right, out, rows, depth, columns, scratch, left === right);
}

function addTiles(
  left: usize,
  rowStep: usize,
  depthStep: usize,
  right: usize,
  out: usize,
  rows: usize,
  depth: usize,
  columns: usize,
  scratch: usize,
  upperOnly: bool,
): void {
  const edge = scratch;
  const rightPanel = edge + 128;
  const leftPanels = rightPanel + depth * 32;
  const stride = columns * 8;
  for (let i: usize = 0; i < rows; i += 4) {
    pack(leftPanels + i * depth * 8, left + i * rowStep, min<usize>(4, rows - i), rowStep, depth, depthStep);
  }
  for (let j: usize = 0; j < columns; j += 4) {
    const width = min<usize>(4, columns - j);
    pack(rightPanel, right + j * 8, width, 8, depth, stride);
    const wantedRows = upperOnly ? j + 1 : rows;
    for (let i: usize = 0; i < wantedRows; i += 4) {
      const height = min<usize>(4, rows - i);
      const leftPanel = leftPanels + i * depth * 8;
      const corner = out + i * stride + j * 8;
      if (width === 4 && height === 4) {
        addTile(leftPanel, rightPanel, depth, corner, stride);
      } else {
        // A whole tile would overrun the output, so it is worked on in a copy.
        copyTile(edge, 32, corner, stride, height, width);
        addTile(leftPanel, rightPanel, depth, edge, 32);
        copyTile(corner, stride, edge, 32, height, width);
      }
    }
  }
}

/** Interleaves four lines, so that a tile reads them in sequence. Past `lines`, the last one repeats. */
function pack(panel: usize, source: usize, lines: usize, lineStep: usize, depth: usize, depthStep: usize): void {
  const second = min<usize>(1, lines - 1) * lineStep;
  const third = min<usize>(2, lines - 1) * lineStep;
  const fourth = (lines - 1) * lineStep;
  for (const end = panel + depth * 32; panel < end; panel += 32, source += depthStep) {
    store<f64>(panel, load<f64>(source));
    store<f64>(panel, load<f64>(source + second), 8);
    store<f64>(panel, load<f64>(source + third), 16);
    store<f64>(panel, load<f64>(source + fourth), 24);
  }
}

function copyTile(to: usize, toStride: usize, from: usize, fromStride: usize, height: usize, width: usize): void {
  for (let i: usize = 0; i < height; i++) {
    for (let j: usize = 0; j < width; j++)
      store<f64>(to + i * toStride + j * 8, load<f64>(from + i * fromStride + j * 8));
  }
}

/** Adds the product of two panels to a 4 × 4 tile, which stays in eight registers throughout. */
function addTile(left: usize, right: usize, depth: usize, out: usize, stride: usize): void {
  let low0 = v128.load(out);
  let high0 = v128.load(out, 16);
  let low1 = v128.load(out + stride);
  let high1 = v128.load(out + stride, 16);
  let low2 = v128.load(out + 2 * stride);
  let high2 = v128.load(out + 2 * stride, 16);
  let low3 = v128.load(out + 3 * stride);
  let high3 = v128.load(out + 3 * stride, 16);
  for (const end = left + depth * 32; left < end; left += 32, right += 32) {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    let factor = v128.load64_splat(left);
    low0 = addProduct(low0, factor, low);
    high0 = addProduct(high0, factor, high);
    factor = v128.load64_splat(left, 8);
    low1 = addProduct(low1, factor, low);
    high1 = addProduct(high1, factor, high);
    factor = v128.load64_splat(left, 16);
    low2 = addProduct(low2, factor, low);
    high2 = addProduct(high2, factor, high);
    factor = v128.load64_splat(left, 24);
    low3 = addProduct(low3, factor, low);
    high3 = addProduct(high3, factor, high);
  }
  v128.store(out, low0);
  v128.store(out, high0, 16);
  v128.store(out + stride, low1);
  v128.store(out + stride, high1, 16);
  v128.store(out + 2 * stride, low2);
  v128.store(out + 2 * stride, high2, 16);
  v128.store(out + 3 * stride, low3);
  v128.store(out + 3 * stride, high3, 16);
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}
