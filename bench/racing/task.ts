import type { Random } from '@theoremkit/core';

export const [N, K] = [16, 8];

export interface Rollout {
  readonly thinks: boolean;
  readonly tokens: number;
  readonly reward: number;
  /** The chance that the sampling policy gave this choice. */
  readonly chance: number;
}

export const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));

export const chanceOf = (thinks: boolean, logit: number): number => sigmoid(thinks ? logit : -logit);

/** A guess is short, and right half the time. Thinking is three times as long, and right more often the longer it is. */
export function sample(logit: number, random: Random): Rollout {
  const thinks = random.float() < sigmoid(logit);
  const z = random.normal();
  return {
    thinks,
    tokens: Math.exp(0.6 * z) * (thinks ? 600 : 200),
    reward: random.float() < (thinks ? sigmoid(1 + 3 * z) : 0.5) ? 1 : 0,
    chance: chanceOf(thinks, logit),
  };
}
