import type { NoisyRows } from '../noisy-rows.js';

/** Sums over the rows of each recorded group and label, at `2 · group + label`. The estimates need nothing else. */
export interface Cells {
  /** Each cell's share of the weight. */
  readonly mass: Float64Array;
  /** The same, with each row's weight times its outcome. */
  readonly yes: Float64Array;
  /** The sums of the outcome to the powers 0, 1 and 2, weighted so that they give the variance of a mean. */
  readonly moments: readonly [Float64Array, Float64Array, Float64Array];
}

/** What is audited: one number from 0 to 1 for each row. */
export interface Outcomes {
  readonly name: string;
  readonly values: Float64Array;
  /** `'labels'` are the noisy labels themselves, whose true values are meant. */
  readonly kind: 'decisions' | 'scores' | 'labels';
}

export function tally(rows: NoisyRows, { values, kind }: Outcomes): Cells {
  const { cellOf, shares, effectiveRows } = rows;
  const zeros = (): Float64Array => new Float64Array(2 * rows.groups.categories.length);
  const [mass, yes, zeroth, first, second] = [zeros(), zeros(), zeros(), zeros(), zeros()];
  const sampled = rows.weighted && !rows.weightsAreCounts;
  for (let i = 0; i < cellOf.length; i++) {
    const cell = cellOf[i];
    const spread = shares[i] * (sampled ? shares[i] : 1 / effectiveRows);
    mass[cell] += shares[i];
    yes[cell] += shares[i] * values[i];
    zeroth[cell] += spread;
    first[cell] += spread * values[i];
    second[cell] += spread * values[i] * values[i];
  }
  if (kind === 'scores') return { mass, yes, moments: [zeroth, first, second] };

  // One more yes and no in each cell, for the variance alone: a few rows that all agree are no proof of a rate.
  const oneRow = 1 / effectiveRows ** 2;
  for (let cell = 0; cell < mass.length; cell++) {
    if (mass[cell] === 0 && kind === 'decisions') continue;
    zeroth[cell] += (kind === 'labels' ? 1 : 2) * oneRow;
    first[cell] += oneRow;
    second[cell] += oneRow;
  }
  return { mass, yes, moments: [zeroth, first, second] };
}
