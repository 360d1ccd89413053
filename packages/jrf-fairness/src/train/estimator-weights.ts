import { type Matrix, TheoremkitError, toMatrix } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal';
import { tally } from '../gap/cells.js';
import { quotient, type Ratio } from '../gap/estimates.js';
import { memberships, probabilityCells } from '../gap/probability-cells.js';
import { type Evidence, groupRates, undefinedRate } from '../gap/rates.js';
import {
  byMatrix,
  byVerifiedRows,
  checkIndependence,
  probabilityEstimators,
  untestedWarnings,
} from '../gap/readings.js';
import { stratify } from '../gap/strata.js';
import { reversalWarnings } from '../gap/warnings.js';
import type { Verified } from '../groups/verified.js';
import { RATES_OF } from '../measures.js';
import type { NoisyRows } from '../noisy-rows.js';
import type { RateWeights } from './rate-weights.js';

/**
 * The weights of the estimator that `rows` was read for. `toSteer` says that {@link verifiedRates} will judge the
 * model, so that they need only point the way.
 * @throws TheoremkitError if some group has no such rate.
 */
export function estimatorWeights(rows: NoisyRows, toSteer = false): { weights: RateWeights; warnings: string[] } {
  const { verified, cellOf, shares } = rows;
  const groups = rows.groups.categories.length;
  const values = new Float64Array(cellOf.length);
  const outcomes = { name: '', values, kind: 'scores' } as const;
  const result = (
    evidence: Evidence,
    cells: Int32Array,
    coefficients: Matrix,
  ): ReturnType<typeof estimatorWeights> => ({
    weights: { groups, cellOf: cells, shares, coefficients },
    warnings: [...reversalWarnings(evidence), ...untestedWarnings(evidence)],
  });

  if (rows.probabilities) {
    const channels = { group: rows.groupChannel(), label: rows.labelChannel };
    const parts = probabilityEstimators(rows).map((correction) => {
      const evidence = {
        correction,
        cells: probabilityCells(rows, outcomes, correction),
        channels,
        kind: outcomes.kind,
      };
      return { evidence, slopes: rateSlopes(evidence, rows), counts: memberships(rows, correction).values };
    });
    // Both estimators' rates, side by side, so that the limit binds each.
    const columns = parts.flatMap(({ slopes, counts }) => slopes.map((own) => ({ own, counts })));
    const table = new Float64Array(cellOf.length * columns.length);
    for (const [column, { own, counts }] of columns.entries()) {
      const g = column % groups;
      for (let i = 0; i < cellOf.length; i++) {
        table[i * columns.length + column] = counts[i * groups + g] * own[2 * g + (cellOf[i] & 1)];
      }
    }
    const eachRow = cellOf.map((_, row) => row);
    return result(parts[0].evidence, eachRow, { rows: cellOf.length, columns: columns.length, values: table });
  }

  if (!verified || rows.estimator !== 'exact' || (verified.sample && !toSteer)) {
    checkIndependence(rows);
    const evidence = byMatrix(rows, tally(rows, outcomes), outcomes.kind);
    const slopes = rateSlopes(evidence, rows);
    return result(evidence, cellOf, toMatrix(Array.from(slopes[0], (_, cell) => slopes.map((own) => own[cell]))));
  }

  // Augmented inverse-probability weights: each row counts by its cell's chances of each true cell, and the verified
  // rows make up for what that misses. They are unbiased for any outcome, and linear in it.
  const ofSample = new Float64Array(verified.sample?.rowCount ?? 0);
  const strata = stratify(rows, verified, { ...outcomes, ofSample });
  const evidence = byVerifiedRows(rows, verified, strata, outcomes.kind);
  const slopes = rateSlopes(evidence, rows);
  const cells = 2 * groups;
  const table = Array.from({ length: cells * (cells + 1) }, () => slopes.map(() => 0));
  for (const { cell, mass, chances, candidates, verified: checked } of strata) {
    const expected = slopes.map((own) => sum(own.map((slope, truth) => slope * chances[truth])));
    const standsFor = mass / (sum(checked.mass) || mass);
    table[cell] = expected;
    for (const truth of candidates) {
      table[cells * (1 + cell) + truth] = expected.map((mean, r) => mean + standsFor * (slopes[r][truth] - mean));
    }
  }
  const finer = cellOf.slice();
  // Steered by the few verified rows, a model would learn their noise and keep more of its true gap.
  if (!toSteer) {
    for (const [i, row] of verified.rows.entries()) finer[row] = cells * (1 + cellOf[row]) + verified.trueCellOf[i];
  }
  return result(evidence, finer, toMatrix(table));
}

/** The rates of `decisions` as an audit finds them, in the order of the weights' columns. */
export function verifiedRates(
  rows: NoisyRows,
  verified: Verified,
  decisions: Float64Array,
  ofSample: Float64Array | undefined,
): Float64Array {
  const strata = stratify(rows, verified, { name: '', values: decisions, ofSample, kind: 'decisions' });
  return Float64Array.from(existingRates(byVerifiedRows(rows, verified, strata, 'decisions'), rows), quotient);
}

/** For each rate, its derivative in each cell's sum of outcomes. */
function rateSlopes(evidence: Evidence, rows: NoisyRows): Float64Array[] {
  return existingRates(evidence, rows).map(({ numerator, denominator }) =>
    numerator.slopes[1].map((slope) => slope / denominator.value),
  );
}

function existingRates(evidence: Evidence, { measure }: NoisyRows): Ratio[] {
  return RATES_OF[measure].flatMap((name) =>
    groupRates(evidence, name).map((rate, group) => {
      if (rate) return rate;
      const advice = 'Check the noise, merge that group with another, or choose another `measure`.';
      throw new TheoremkitError('INVALID_DATA', `${undefinedRate(evidence.channels, name, group)} ${advice}`);
    }),
  );
}
