import { criticalValue, sum } from '@theoremkit/core/internal';
import type { Stratum } from './strata.js';

/** Of a false alarm, in each of the two checks. */
const RISK = 0.001;

/** Whether the verified rows have another mix of recorded groups than the other rows of their label and outcome. */
export function isUnevenlyVerified(strata: readonly Stratum[]): boolean {
  const critical = criticalValue(1 - RISK / strata.length);
  return strata.some((own) => {
    const peers = strata.filter(({ cell, side }) => side === own.side && (cell & 1) === (own.cell & 1));
    const total = (pick: (stratum: Stratum) => number): number => sum(peers.map(pick));
    const checked = total(({ verified }) => sum(verified.mass));
    if (checked === 0) return false;
    const all = total(({ mass }) => mass);
    const rows = [checked ** 2 / total(({ verified }) => sum(verified.moments[0])), all ** 2 / total((s) => s.spread)];
    return differ([sum(own.verified.mass) / checked, own.mass / all], rows, critical);
  });
}

/** Whether some true group is recorded as some group more often with one outcome than with the other. */
export function errorsGoWithOutcome(strata: readonly Stratum[], groups: number): boolean {
  const critical = criticalValue(1 - RISK / groups ** 2);
  return Array.from({ length: groups }).some((_, truth) => {
    const ofTruth = (table: Float64Array): number => table[2 * truth] + table[2 * truth + 1];
    const sides = [0, 1].map((wanted) => {
      const byRecord = new Float64Array(groups);
      let spread = 0;
      for (const { cell, verified } of strata.filter(({ side }) => side === wanted)) {
        byRecord[cell >> 1] += ofTruth(verified.mass);
        spread += ofTruth(verified.moments[0]);
      }
      const total = sum(byRecord);
      return { shares: byRecord.map((mass) => mass / total), rows: total ** 2 / spread };
    });
    const [no, yes] = sides;
    return no.shares.some((share, recorded) => differ([share, yes.shares[recorded]], [no.rows, yes.rows], critical));
  });
}

/** The z-test of two proportions, with Yates's correction. False if either has no rows. */
function differ([first, second]: readonly number[], [m, n]: readonly number[], critical: number): boolean {
  const pooled = (first * m + second * n) / (m + n);
  const scale = 1 / m + 1 / n;
  return Math.abs(first - second) - scale / 2 > critical * Math.sqrt(pooled * (1 - pooled) * scale);
}
