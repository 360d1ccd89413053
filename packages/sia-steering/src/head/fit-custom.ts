// Ridge regression (Hoerl and Kennard 1970) by the normal equations. O(rows · d² + d³) time and O(d²) memory.
import {
  axpy,
  dot,
  gram,
  type Matrix,
  multiplyVector,
  TheoremkitError,
  transposeMultiplyVector,
} from '@theoremkit/core';
import { solvePositiveDefinite } from '@theoremkit/core/internal/numeric';
import { formatCount, quote } from '@theoremkit/core/internal/text';
import { type CustomFeatures, extractVectors } from './features.js';
import { type FitSettings, type LinearFit, penaltyFor, type RewardedText } from './fit.js';
import { wordsOf } from './words.js';

const MOST_FEATURES = 4096;
const ROWS_PER_BLOCK = 256;

/** Rows are summed in blocks, so memory does not grow with the samples. */
export async function fitCustom(
  samples: readonly RewardedText[],
  features: CustomFeatures,
  { objective, ridge, signal, watch }: FitSettings,
): Promise<LinearFit> {
  let moments: Moments | undefined;
  let used = 0;
  for (const { prompt, text, reward } of samples) {
    const vectors = await extractVectors(features, prefixesOf(text), { prompt, signal }, moments?.size);
    if (vectors[0].length > MOST_FEATURES) {
      throw new TheoremkitError(
        'LIMIT_EXCEEDED',
        `The features ${quote(features.name)} have ${formatCount(vectors[0].length)} entries, and the limit is ${formatCount(MOST_FEATURES)}. Project them to fewer.`,
      );
    }
    moments ??= new Moments(vectors[0], reward);
    for (const row of objective === 'prefix' ? vectors : [meanOf(vectors)]) moments.add(row, reward);
    watch.update({ fraction: ++used / samples.length });
    if (watch.shouldStop()) break;
  }
  const { rows, meanRow, meanTarget, scatter, cross, totalSumOfSquares } = (moments as Moments).centred();
  const size = meanRow.length;
  const penalised = scatter.slice();
  for (let i = 0; i < size; i++) penalised[i * size + i] += penaltyFor(ridge, rows, used);

  const square = { rows: size, columns: size };
  const weights = solve({ ...square, values: penalised }, cross, features);
  const explained = 2 * dot(weights, cross) - dot(weights, multiplyVector({ ...square, values: scatter }, weights));
  return {
    intercept: meanTarget - dot(weights, meanRow),
    weights: [...weights],
    samples: used,
    rows,
    residualSumOfSquares: Math.max(totalSumOfSquares - explained, 0),
    totalSumOfSquares,
    converged: used === samples.length,
  };
}

function solve(matrix: Matrix, vector: Float64Array, { name }: CustomFeatures): Float64Array {
  try {
    return solvePositiveDefinite(matrix, vector);
  } catch (cause) {
    if (!(cause instanceof TheoremkitError)) throw cause;
    throw new TheoremkitError(
      'INVALID_DATA',
      `The features ${quote(name)} are too large for this \`ridge\`, so the fit is lost in rounding. Scale them down, or raise \`ridge\`.`,
      { cause },
    );
  }
}

/** The text up to the end of each word. A text without words is its own only prefix. */
function prefixesOf(text: string): string[] {
  const words = wordsOf(text);
  return words.length > 0 ? words.map(({ end }) => text.slice(0, end)) : [text];
}

function meanOf(vectors: readonly Float64Array[]): Float64Array {
  return vectors.reduce((mean, vector) => axpy(1 / vectors.length, vector, mean), new Float64Array(vectors[0].length));
}

/** Sums and products of rows and targets. Both are measured from the first, lest a large mean swamp the spread. */
class Moments {
  readonly size: number;
  readonly #origin: { row: Float64Array; target: number };
  readonly #products: Float64Array;
  readonly #cross: Float64Array;
  readonly #rowSum: Float64Array;
  readonly #block: Float64Array;
  #blockTargets: number[] = [];
  #rows = 0;
  #targetSum = 0;
  #targetSquares = 0;

  constructor(row: Float64Array, target: number) {
    this.size = row.length;
    this.#origin = { row, target };
    this.#products = new Float64Array(this.size ** 2);
    this.#cross = new Float64Array(this.size);
    this.#rowSum = new Float64Array(this.size);
    this.#block = new Float64Array(ROWS_PER_BLOCK * this.size);
  }

  add(row: Float64Array, target: number): void {
    const moved = axpy(-1, this.#origin.row, row);
    const movedTarget = target - this.#origin.target;
    axpy(1, moved, this.#rowSum, this.#rowSum);
    this.#rows++;
    this.#targetSum += movedTarget;
    this.#targetSquares += movedTarget ** 2;
    this.#block.set(moved, this.#blockTargets.length * this.size);
    if (this.#blockTargets.push(movedTarget) === ROWS_PER_BLOCK) this.#flush();
  }

  /** The moments about the means, which is what leaves the intercept out of the penalty. */
  centred() {
    this.#flush();
    const [rows, sums, { size }] = [this.#rows, this.#rowSum, this];
    return {
      rows,
      meanRow: axpy(1 / rows, sums, this.#origin.row),
      meanTarget: this.#origin.target + this.#targetSum / rows,
      scatter: this.#products.map((product, at) => product - (sums[Math.floor(at / size)] * sums[at % size]) / rows),
      cross: axpy(-this.#targetSum / rows, sums, this.#cross),
      totalSumOfSquares: this.#targetSquares - this.#targetSum ** 2 / rows,
    };
  }

  #flush(): void {
    const rows = this.#blockTargets.length;
    if (rows === 0) return;
    const block = { rows, columns: this.size, values: this.#block.subarray(0, rows * this.size) };
    axpy(1, gram(block).values, this.#products, this.#products);
    axpy(1, transposeMultiplyVector(block, this.#blockTargets), this.#cross, this.#cross);
    this.#blockTargets = [];
  }
}
