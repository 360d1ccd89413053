import { createRandom } from '@theoremkit/core';
import { type Game, largestMargin, normalise } from './game.js';

// Ties make the programme degenerate. Nudging its bounds by different amounts ends the stalls, and costs no
// feasibility, because the lottery is read from the dual solution.
const NUDGE = 1e-11;
const LEAST_GAIN = 1e-13;
const LEAST_PIVOT = 1e-9;
const SLACK = 1e-13;
const PIVOTS_PER_CANDIDATE = 50;

/**
 * An equilibrium, by the simplex method with steepest-edge pricing: maximise Σx subject to (margins + 1)·x ≤ 1 and
 * x ≥ 0. The origin is feasible, so one phase does. The caller must check the answer, as rounding can spoil it.
 */
export function simplex(game: Game): Float64Array {
  const tableau = new Tableau(game);
  for (let pivots = 0; pivots < PIVOTS_PER_CANDIDATE * game.size; pivots++) {
    const column = tableau.steepestColumn();
    const row = column < 0 ? -1 : tableau.blockingRow(column);
    if (row < 0) break;
    tableau.pivot(row, column);
  }
  return normalise(tableau.prices());
}

/** A column for each variable outside the basis, then one for the bounds. Each ends in its entry of the objective. */
class Tableau {
  readonly #size: number;
  readonly #columns: Float64Array[] = [];
  readonly #squaredLengths: Float64Array;
  // A variable is its candidate's number, or the complement of that for the candidate's slack.
  readonly #outside: Int32Array;
  readonly #basis: Int32Array;

  constructor(game: Game) {
    const { size, margins } = game;
    const scale = 0.5 / (largestMargin(game) || 1);
    const cells = new Float64Array((size + 1) ** 2);
    for (let j = 0; j <= size; j++) this.#columns.push(cells.subarray(j * (size + 1), (j + 1) * (size + 1)));
    this.#size = size;
    this.#squaredLengths = new Float64Array(size + 1);
    this.#outside = new Int32Array(size);
    this.#basis = new Int32Array(size);

    const random = createRandom(0);
    for (let j = 0; j < size; j++) {
      const column = this.#columns[j];
      for (let i = 0; i < size; i++) {
        column[i] = 1 - scale * margins[j * size + i];
        this.#squaredLengths[j] += column[i] ** 2;
      }
      column[size] = -1;
      this.#columns[size][j] = 1 + NUDGE * random.float();
      this.#outside[j] = j;
      this.#basis[j] = ~j;
    }
  }

  /** The column that gains most for the distance moved, or −1 at the optimum. */
  steepestColumn(): number {
    let [best, bestSlope] = [-1, 0];
    for (let j = 0; j < this.#size; j++) {
      const gain = -this.#columns[j][this.#size];
      const slope = (gain * gain) / (1 + this.#squaredLengths[j]);
      if (gain > LEAST_GAIN && slope > bestSlope) [best, bestSlope] = [j, slope];
    }
    return best;
  }

  /** Harris's ratio test: of the rows that block the step almost first, the one with the largest pivot. */
  blockingRow(entering: number): number {
    const [column, bounds] = [this.#columns[entering], this.#columns[this.#size]];
    let longestStep = Infinity;
    for (let i = 0; i < this.#size; i++) {
      if (column[i] > LEAST_PIVOT) longestStep = Math.min(longestStep, (Math.max(bounds[i], 0) + SLACK) / column[i]);
    }
    let [best, largest] = [-1, LEAST_PIVOT];
    for (let i = 0; i < this.#size; i++) {
      if (column[i] > largest && bounds[i] <= longestStep * column[i]) [best, largest] = [i, column[i]];
    }
    return best;
  }

  pivot(row: number, entering: number): void {
    const size = this.#size;
    const source = this.#columns[entering];
    const pivot = source[row];
    // With this entry, one subtraction gives the pivot's row its new values too.
    source[row] = pivot - 1;
    for (let j = 0; j <= size; j++) {
      const column = this.#columns[j];
      const factor = column[row] / pivot;
      if (j !== entering && factor !== 0) this.#squaredLengths[j] = subtract(column, factor, source);
    }
    source[row] = -1;
    this.#squaredLengths[entering] = subtract(source, 1 + 1 / pivot, source);
    [this.#basis[row], this.#outside[entering]] = [this.#outside[entering], this.#basis[row]];
  }

  /** The dual solution. The game is symmetric, so it is an equilibrium too. */
  prices(): Float64Array {
    const prices = new Float64Array(this.#size);
    for (const [j, variable] of this.#outside.entries()) {
      const price = this.#columns[j][this.#size];
      if (variable < 0 && price > LEAST_GAIN) prices[~variable] = price;
    }
    return prices;
  }
}

/** Takes `factor · source` from `column`, and gives the squared length of what is left. */
function subtract(column: Float64Array, factor: number, source: Float64Array): number {
  let squaredLength = 0;
  for (let i = 0; i < column.length; i++) {
    const entry = column[i] - factor * source[i];
    column[i] = entry;
    squaredLength += entry * entry;
  }
  return squaredLength;
}
