import { dot, type Label } from '@theoremkit/core';
import type { NoisyRows } from '../noisy-rows.js';

/** The derivatives of an estimate in the cells' `mass` and in their `yes`. */
export type CellSlopes = readonly [mass: Float64Array, yes: Float64Array, ...others: Float64Array[]];

/** Sums over the rows of each group and label, at `2 · group + label`. The estimates need nothing else. */
export interface Cells {
  /** Each cell's share of the weight. */
  readonly mass: Float64Array;
  /** The same, with each row's weight times its outcome. */
  readonly yes: Float64Array;
  /** Of two estimates, by the chance in these sums. */
  covariance(a: CellSlopes, b: CellSlopes): number;
  /** If verified rows stand for the others: the sum of their squared shares, and the share that none stands for. */
  readonly secondPhase?: { readonly squaredWeights: number; readonly unverifiedShare: number };
}

/** The sums of the outcome to the powers 0, 1 and 2, weighted so that they give the variance of a mean. */
export type Moments = readonly [Float64Array, Float64Array, Float64Array];

export interface Sums extends Pick<Cells, 'mass' | 'yes'> {
  readonly moments: Moments;
}

/** Cells in which each row counts once. */
export interface Tally extends Cells, Sums {}

/** What is audited: one number from 0 to 1 for each row. */
export interface Outcomes {
  readonly name: string;
  /** The values that count as a yes. Scores have none. */
  readonly positive?: readonly Label[];
  readonly values: Float64Array;
  /** The same for verified rows that are not among those audited, if they have outcomes. A missing one is −1 or NaN. */
  readonly ofSample?: Float64Array;
  /** `'labels'` are the noisy labels themselves, whose true values are meant. */
  readonly kind: 'decisions' | 'scores' | 'labels';
}

export type Weighing = Pick<NoisyRows, 'shares' | 'weighted' | 'weightsAreCounts' | 'effectiveRows'>;

/** By recorded group and label. */
export function tally(rows: NoisyRows, { values, kind }: Outcomes): Tally {
  const sums = addUp(2 * rows.groups.categories.length, rows.cellOf, values, rows);
  return asCells(sums, kind, rows.effectiveRows);
}

export function noSums(cells: number): Sums {
  const zeros = (): Float64Array => new Float64Array(cells);
  return { mass: zeros(), yes: zeros(), moments: [zeros(), zeros(), zeros()] };
}

/** A row whose cell is −1 does not count. */
export function addUp(cells: number, cellOf: Int32Array, values: Float64Array, weighing: Weighing): Sums {
  const { shares, effectiveRows } = weighing;
  const sums = noSums(cells);
  const { mass, yes, moments } = sums;
  const [zeroth, first, second] = moments;
  const sampled = weighing.weighted && !weighing.weightsAreCounts;
  for (let i = 0; i < cellOf.length; i++) {
    const cell = cellOf[i];
    if (cell < 0) continue;
    const spread = shares[i] * (sampled ? shares[i] : 1 / effectiveRows);
    mass[cell] += shares[i];
    yes[cell] += shares[i] * values[i];
    zeroth[cell] += spread;
    first[cell] += spread * values[i];
    second[cell] += spread * values[i] * values[i];
  }
  return sums;
}

export function asCells(sums: Sums, kind: Outcomes['kind'], effectiveRows: number): Tally {
  const { mass, yes } = sums;
  const [zeroth, first, second] = sums.moments.map((moment) => moment.slice());
  // One more yes and no in each cell, for the variance alone: a few rows that all agree are no proof of a rate.
  const oneRow = 1 / effectiveRows ** 2;
  for (let cell = 0; cell < mass.length && kind !== 'scores'; cell++) {
    if (mass[cell] === 0 && kind === 'decisions') continue;
    zeroth[cell] += (kind === 'labels' ? 1 : 2) * oneRow;
    first[cell] += oneRow;
    second[cell] += oneRow;
  }
  const covariance = (a: CellSlopes, b: CellSlopes): number => {
    const [meanA, meanB] = [a, b].map((slopes) => dot(slopes[0], mass) + dot(slopes[1], yes));
    let total = 0;
    for (let cell = 0; cell < zeroth.length; cell++) {
      const [baseA, baseB] = [a[0][cell] - meanA, b[0][cell] - meanB];
      const [gainA, gainB] = [a[1][cell], b[1][cell]];
      total +=
        baseA * baseB * zeroth[cell] + (baseA * gainB + baseB * gainA) * first[cell] + gainA * gainB * second[cell];
    }
    return total;
  };
  return { mass, yes, moments: [zeroth, first, second], covariance };
}
