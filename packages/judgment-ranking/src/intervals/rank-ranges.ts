import { type Matrix, multiply, type Random, transpose } from '@theoremkit/core';
import { cholesky, normalCdf } from '@theoremkit/core/internal/numeric';
import type { Assessment } from './assess.js';
import { criticalValues, errorOfDifference } from './sandwich.js';

/** With fewer observations, a candidate's standard error is itself too noisy for the normal distribution. */
const FEW_OBSERVATIONS = 30;
const BATCH = 250;
const MANY_PAIRS = 10_000;

/**
 * Each candidate's best and worst rank in its group, for all candidates at once (Mogstad et al. 2024). Two candidates
 * are told apart when their difference passes the quantile of the largest standardised error of any pair, which is
 * simulated. O(n³ + draws·n²).
 */
export function rankRanges(
  estimates: Float64Array,
  groups: readonly (readonly number[])[],
  { cautious, unclustered }: Assessment,
  confidence: number,
  random: Random,
): [best: number, worst: number][] {
  const { covariance, clusters, support } = cautious;
  // A covariance from few clusters is nearly singular, and would understate how many errors compete.
  const tail = pairwiseTail(unclustered, groups, confidence, random);
  // Each pair has an estimated error of its own, so the pair's level is carried over to Student's t.
  const critical = criticalValues(tail);
  const criticals = cautious.freedom.map((freedom, i) =>
    critical(clusters || support[i] >= FEW_OBSERVATIONS ? freedom : Math.max(1, Math.floor(support[i]) - 1)),
  );
  const ranges = Array.from(estimates, (): [number, number] => [1, 1]);
  for (const members of groups) {
    for (const i of members) {
      ranges[i][1] = members.length;
      for (const j of members) {
        const [lead, error] = [estimates[i] - estimates[j], errorOfDifference(covariance, i, j)];
        if (Math.abs(lead) <= Math.max(criticals[i], criticals[j]) * error + 1e-9 * Math.abs(estimates[i])) continue;
        // A lead that never varies, as of passes over failures, has no error to go by, and gets a sign test.
        if (error < 1e-6 * Math.abs(lead) && 0.5 ** Math.min(support[i], support[j]) > tail) continue;
        if (lead < 0) ranges[i][0]++;
        else ranges[i][1]--;
      }
    }
  }
  return ranges;
}

/** The one-sided level at which each pair is tested, so that no pair errs with the chance `confidence`. */
function pairwiseTail(
  covariance: Matrix,
  groups: readonly (readonly number[])[],
  confidence: number,
  random: Random,
): number {
  const compared = groups.filter(({ length }) => length > 1);
  const pairs = compared.reduce((total, { length }) => total + (length * (length - 1)) / 2, 0);
  const [single, bonferroni] = [(1 - confidence) / 2, (1 - confidence) / 2 / Math.max(1, pairs)];
  if (pairs <= 1) return single;
  const draws = BATCH * (pairs > MANY_PAIRS ? 4 : 8);
  const place = Math.ceil(confidence * (draws + 1)) - 1;
  if (place >= draws - 5) return bonferroni;

  const largest = new Float64Array(draws);
  for (const members of compared) raiseToLargestErrors(largest, covariance, members, random);
  return Math.min(single, Math.max(bonferroni, normalCdf(-largest.sort()[place])));
}

function raiseToLargestErrors(
  largest: Float64Array,
  covariance: Matrix,
  members: readonly number[],
  random: Random,
): void {
  const size = members.length;
  const part = { rows: size, columns: size, values: new Float64Array(size * size) };
  for (const [a, i] of members.entries()) {
    for (const [b, j] of members.entries()) part.values[a * size + b] = covariance.values[i * covariance.rows + j];
  }
  // Jitter, since centred estimates have a singular covariance.
  const jitter = 1e-9 * members.reduce((most, _, a) => Math.max(most, part.values[a * size + a]), 0) || 1;
  for (let a = 0; a < size; a++) part.values[a * size + a] += jitter;
  const upper = transpose(cholesky(part));
  const scales = new Float64Array((size * (size - 1)) / 2);
  for (let a = 1, pair = 0; a < size; a++)
    for (let b = 0; b < a; b++) scales[pair++] = 1 / errorOfDifference(part, a, b);

  const normals = { rows: BATCH, columns: size, values: new Float64Array(BATCH * size) };
  for (let start = 0; start < largest.length; start += BATCH) {
    for (let k = 0; k < normals.values.length; k++) normals.values[k] = random.normal();
    const { values } = multiply(normals, upper);
    for (let draw = 0; draw < BATCH; draw++) {
      largest[start + draw] = largestDifference(values, draw * size, size, scales, largest[start + draw]);
    }
  }
}

function largestDifference(
  errors: Float64Array,
  start: number,
  size: number,
  scales: Float64Array,
  least: number,
): number {
  let largest = least;
  for (let a = start + 1, pair = 0; a < start + size; a++) {
    for (let b = start; b < a; b++) {
      const difference = Math.abs(errors[a] - errors[b]) * scales[pair++];
      if (difference > largest) largest = difference;
    }
  }
  return largest;
}
