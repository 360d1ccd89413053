import { sum } from '@theoremkit/core/internal';

/** The share of its wealth that each bettor stakes on the winners scoring higher. These are part of the stored form. */
const STAKES = [-0.9, -0.6, -0.3, -0.1, 0.1, 0.3, 0.6, 0.9];

export interface AlarmState {
  bets: number;
  wealth: number[];
}

export const BETTOR_COUNT = STAKES.length;

export function newAlarm(): AlarmState {
  return { bets: 0, wealth: STAKES.map(() => 0) };
}

/**
 * Bets on an `outcome` in [−1, 1] whose mean is 0 without bias. The bettors' wealth and a reserve start at 1 together,
 * and are then a martingale, so by Ville's inequality they ever reach 1/δ with a chance of at most δ.
 * The reserve is paid out slowly and never runs dry, so a bias that sets in late still finds bettors with funds.
 */
export function bet({ bets, wealth }: AlarmState, outcome: number): AlarmState {
  const grant = (reserve(bets) - reserve(bets + 1)) / BETTOR_COUNT;
  return { bets: bets + 1, wealth: wealth.map((own, i) => (own + grant) * (1 + STAKES[i] * outcome)) };
}

export function evidenceOf({ bets, wealth }: AlarmState): number {
  return sum(wealth) + reserve(bets);
}

function reserve(bets: number): number {
  return 1 / Math.sqrt(1 + bets);
}
