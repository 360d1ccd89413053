import { type Label, TheoremkitError, toArrays } from '@theoremkit/core';
import { inverse } from '@theoremkit/core/decompose';
import { quote } from '@theoremkit/core/internal';
import type { Noise } from './models.js';
import { type NoisyColumn, transitions } from './transitions.js';

/** A noise model as it was applied to one column. */
export interface AppliedNoise {
  readonly column: string;
  readonly labels: readonly Label[];
  /** `matrix[i][j]` is the chance that a true `labels[i]` is recorded as `labels[j]`. A range is at its middle. */
  readonly matrix: readonly (readonly number[])[];
  /** For noise from a verified sample, its rows of each true value. */
  readonly verifiedRows: readonly number[] | null;
}

/** The noise of one column, ready to be undone. */
export interface Channel extends AppliedNoise {
  /** `inverse[recorded][true]` is how much a row counts towards each true value. It can be negative. */
  readonly inverse: readonly (readonly number[])[];
  /** How many rates are given as ranges. */
  readonly ranges: number;
  /** The channel with each range at a position from 0 to 1. */
  at(positions: readonly number[]): Channel;
}

/** Larger entries in the inverse would leave nothing but rounding errors in a corrected rate. */
const LARGEST_WEIGHT = 1e7;

export function openChannel(model: Noise, target: NoisyColumn): Channel {
  const { column, labels } = target;
  const { ranges, verifiedRows, at: matrixAt } = transitions(model, target);
  const at = (positions: readonly number[]): Channel => {
    const matrix = matrixAt(positions);
    return { column, labels, matrix, verifiedRows, inverse: invert(matrix, target), ranges, at };
  };
  return at([]);
}

/** The same column, taken at its word. */
export function noiseless(column: string, labels: readonly Label[]): Channel {
  const matrix = labels.map((_, i) => labels.map((_, j) => Number(i === j)));
  const channel = { column, labels, matrix, verifiedRows: null, inverse: matrix, ranges: 0, at: () => channel };
  return channel;
}

export function describeChannel({ column, labels, matrix, verifiedRows }: Channel): AppliedNoise {
  return { column, labels, matrix, verifiedRows };
}

function invert(matrix: number[][], { column, subject }: NoisyColumn): number[][] {
  try {
    const inverted = inverse(matrix);
    if (inverted.values.every((weight) => Math.abs(weight) <= LARGEST_WEIGHT)) return toArrays(inverted);
  } catch (error) {
    if (!(error instanceof TheoremkitError && error.code === 'SINGULAR_MATRIX')) throw error;
  }
  throw new TheoremkitError(
    'SINGULAR_MATRIX',
    `${subject} has a singular matrix: different true values of ${quote(column)} would be recorded alike, as when half of two values are flipped. No number of rows can undo that.`,
  );
}
