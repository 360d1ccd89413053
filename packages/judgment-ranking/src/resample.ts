import type { LongWorkOptions, StopReason } from '@theoremkit/core';
import { type OptionRules, rule } from '@theoremkit/core/internal/options';
import { LONG_WORK_RULES, Watch } from '@theoremkit/core/internal/work';

/** What every bootstrap takes. */
export interface ResampleOptions extends LongWorkOptions {
  /** Default: 0.95. */
  confidence?: number;
  /** The size of the bootstrap. Default: 2,000 for `recovery`, and otherwise 1,000. */
  resamples?: number;
  /** Default: 0. */
  seed?: number;
}

export const RESAMPLE_RULES: OptionRules<ResampleOptions> = {
  ...LONG_WORK_RULES,
  confidence: rule.confidence,
  resamples: rule.integer(100, 100_000),
  seed: rule.seed,
};

/** Fewer say nothing of the tails. */
export const FEWEST_RESAMPLES = 100;

/** Calls `draw` `count` times, or until it is told to stop. Draws of `null` are left out. */
export function resample<Value>(
  count: number,
  watch: Watch<unknown>,
  draw: () => Value | null,
): { values: Value[]; stoppedBy: StopReason | null } {
  const values: Value[] = [];
  for (let done = 0; done < count && !watch.shouldStop(); done++) {
    const value = draw();
    if (value !== null) values.push(value);
    watch.update({ fraction: (done + 1) / count });
  }
  return { values, stoppedBy: watch.stoppedBy };
}

export function startWatch(options: LongWorkOptions): Watch<unknown> {
  return new Watch<unknown>(options, {});
}
