import { gram } from '@theoremkit/core';
import { solvePositiveDefinite } from '@theoremkit/core/decompose';
import { readFile } from '@theoremkit/io/node';
import { type Step, sgd, type Vector } from '@theoremkit/loscar-sgd';
import { dataPath } from '../data-sets.js';

/** 123 features and a constant. */
export const SIZE = 124;
const STRIDE = SIZE + 1;

/** Row after row of `SIZE` inputs and then a label of 0 or 1. */
export type Rows = Float32Array;

/** a9a's training rows, with each feature at mean 0 and variance 1. */
export async function loadA9a(): Promise<Rows> {
  const { table } = await readFile(dataPath({ name: 'a9a', file: 'a9a/a9a', target: 'label', ignore: [] }));
  const records = table.toRows();
  const rows = new Float32Array(records.length * STRIDE).fill(1);
  for (let j = 0; j < SIZE - 1; j++) {
    const values = records.map((record) => Number(record[`f${j + 1}`]));
    const share = values.reduce((a, b) => a + b) / values.length;
    for (const [i, value] of values.entries()) rows[i * STRIDE + j] = (value - share) / Math.sqrt(share * (1 - share));
  }
  for (const [i, { label }] of records.entries()) rows[i * STRIDE + SIZE] = Number(Number(label) > 0);
  return rows;
}

// Both loops take four inputs at a time, which `SIZE` allows.
function scoreAt(rows: Rows, start: number, x: Vector): number {
  let score = 0;
  for (let j = 0, at = start | 0; j < x.length; j += 4, at += 4) {
    score += rows[at] * x[j] + rows[at + 1] * x[j + 1] + (rows[at + 2] * x[j + 2] + rows[at + 3] * x[j + 3]);
  }
  return score;
}

function addRow(rows: Rows, start: number, weight: number, sums: Float64Array): void {
  for (let j = 0, at = start | 0; j < sums.length; j += 4, at += 4) {
    sums[j] += weight * rows[at];
    sums[j + 1] += weight * rows[at + 1];
    sums[j + 2] += weight * rows[at + 2];
    sums[j + 3] += weight * rows[at + 3];
  }
}

const sigmoid = (score: number): number => 1 / (1 + Math.exp(-score));

export function lossOf(rows: Rows, x: ArrayLike<number>): number {
  const weights = Float32Array.from(x);
  let sum = 0;
  for (let start = 0; start < rows.length; start += STRIDE) {
    const margin = (2 * rows[start + SIZE] - 1) * scoreAt(rows, start, weights);
    sum += Math.max(-margin, 0) + Math.log1p(Math.exp(-Math.abs(margin)));
  }
  return sum / (rows.length / STRIDE);
}

export function logisticStep(rows: Rows, batch: number, learningRate: number): Step {
  const rowCount = rows.length / STRIDE;
  const sums = new Float64Array(SIZE);
  return sgd(
    (x, gradient, { random }) => {
      sums.fill(0);
      for (let drawn = 0; drawn < batch; drawn++) {
        const start = STRIDE * Math.floor(rowCount * random.float());
        addRow(rows, start, (sigmoid(scoreAt(rows, start, x)) - rows[start + SIZE]) / batch, sums);
      }
      gradient.set(sums);
    },
    { learningRate },
  );
}

/** By Newton's method. The one-hot features are dependent, hence the small ridge on each step. */
export function leastLoss(rows: Rows): number {
  const rowCount = rows.length / STRIDE;
  const x = new Float32Array(SIZE);
  const weighted = new Float64Array(rowCount * SIZE);
  for (let iteration = 0; iteration < 12; iteration++) {
    const gradient = new Float64Array(SIZE);
    for (let i = 0; i < rowCount; i++) {
      const chance = sigmoid(scoreAt(rows, i * STRIDE, x));
      const root = Math.sqrt(chance * (1 - chance));
      for (let j = 0; j < SIZE; j++) {
        gradient[j] += (chance - rows[i * STRIDE + SIZE]) * rows[i * STRIDE + j];
        weighted[i * SIZE + j] = root * rows[i * STRIDE + j];
      }
    }
    const hessian = gram({ rows: rowCount, columns: SIZE, values: weighted });
    for (let j = 0; j < SIZE; j++) hessian.values[j * SIZE + j] += 0.01;
    for (const [j, move] of solvePositiveDefinite(hessian, gradient).entries()) x[j] -= move;
  }
  return lossOf(rows, x);
}
