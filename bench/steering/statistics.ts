import { createRandom, type Interval } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal';
import type { Outcome } from './outcomes.js';

export interface Estimate {
  readonly value: number;
  readonly interval: Interval;
}

const RESAMPLES = 4000;

export const mean = (values: readonly number[]): number => sum(values) / values.length;
export const total = (outcomes: readonly Outcome[], field: Exclude<keyof Outcome, 'prompt' | 'text'>): number =>
  sum(outcomes.map((outcome) => outcome[field]));

export const meanReward = (outcomes: readonly Outcome[]): number => total(outcomes, 'reward') / outcomes.length;
export const meanKl = (outcomes: readonly Outcome[]): number => total(outcomes, 'kl') / outcomes.length;
export const junctionRate = (outcomes: readonly Outcome[]): number =>
  total(outcomes, 'junctions') / total(outcomes, 'tokens');
export const perplexity = (outcomes: readonly Outcome[]): number =>
  Math.exp(-total(outcomes, 'logprob') / total(outcomes, 'tokens'));

/** The share of a response's word pairs that are distinct, on average. Loops lower it, and flatter perplexity. */
export function distinct2(outcomes: readonly Outcome[]): number {
  const shares = outcomes.flatMap(({ text }) => {
    const words = text.toLowerCase().match(/[\p{L}\p{N}']+/gu) ?? [];
    const pairs = words.slice(1).map((word, i) => `${words[i]} ${word}`);
    return pairs.length > 0 ? new Set(pairs).size / pairs.length : [];
  });
  return mean(shares);
}

/**
 * A statistic of several arms, with a 95% bootstrap interval. Prompts are drawn with all their seeds, and the same ones
 * for every arm, so the interval is a paired one.
 */
export function paired<Row extends { readonly prompt: string }>(
  arms: readonly (readonly Row[])[],
  statistic: (...arms: (readonly Row[])[]) => number,
): Estimate {
  const prompts = [...new Set(arms[0].map(({ prompt }) => prompt))];
  const byPrompt = arms.map((rows) => prompts.map((prompt) => rows.filter((row) => row.prompt === prompt)));
  const random = createRandom(0);
  const resampled = Array.from({ length: RESAMPLES }, () => {
    const drawn = prompts.map(() => random.integer(prompts.length));
    return statistic(...byPrompt.map((rows) => drawn.flatMap((i) => rows[i])));
  }).sort((a, b) => a - b);
  return { value: statistic(...arms), interval: [resampled[0.025 * RESAMPLES], resampled[0.975 * RESAMPLES - 1]] };
}

export function formatEstimate({ value, interval: [low, high] }: Estimate, digits = 2): string {
  return `${value.toFixed(digits)} [${low.toFixed(digits)}, ${high.toFixed(digits)}]`;
}
