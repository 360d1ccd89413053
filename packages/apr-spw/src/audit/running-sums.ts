import type { Groups } from './groups.js';

/** For each rollout, what a race that was cut off at it would have seen. Laid out as {@link Groups} is. */
export interface RunningSums {
  /** The winners' mean reward, minus the whole group's. */
  readonly gaps: Float64Array;
  /** The winners' leave-one-out gradient, which is their sample covariance of reward and log length. */
  readonly gradients: Float64Array;
  /** The winners' total length. */
  readonly lengths: Float64Array;
}

export function runningSums({ starts, lengths, rewards }: Groups): RunningSums {
  const [gaps, gradients, totals] = [0, 0, 0].map(() => new Float64Array(lengths.length));
  const shared = shareAmongTies(starts, lengths, rewards);
  // Stands for a length of 0, which has no logarithm. Times in seconds can lie below 1.
  const least = lengths.reduce((low, length) => (length > 0 && length < low ? length : low), 1);
  for (let g = 1; g < starts.length; g++) {
    const [start, end] = [starts[g - 1], starts[g]];
    let [meanReward, meanScore, comoment, total] = [0, 0, 0, 0];
    for (let i = start, count = 1; i < end; i++, count++) {
      // Welford's update, which gives exactly 0 while either the rewards or the lengths are all equal.
      const scoreStep = Math.log(lengths[i] || least) - meanScore;
      meanScore += scoreStep / count;
      meanReward += (shared[i] - meanReward) / count;
      comoment += scoreStep * (shared[i] - meanReward);
      total += lengths[i];
      gaps[i] = meanReward;
      gradients[i] = count > 1 ? comoment / (count - 1) : 0;
      totals[i] = total;
    }
    for (let i = start; i < end; i++) gaps[i] -= meanReward;
  }
  return { gaps, gradients, lengths: totals };
}

/**
 * Gives rollouts of one length their mean reward. Every figure is linear in those rewards, so this averages over all
 * ways to break the tie, and the order of the rows cannot matter. Many answers tie at the token limit.
 */
function shareAmongTies(starts: Int32Array, lengths: Float64Array, rewards: Float64Array): Float64Array {
  const shared = new Float64Array(rewards.length);
  for (let g = 1; g < starts.length; g++) {
    for (let first = starts[g - 1], end = first; first < starts[g]; first = end) {
      let mean = 0;
      for (; end < starts[g] && lengths[end] === lengths[first]; end++)
        mean += (rewards[end] - mean) / (end - first + 1);
      shared.fill(mean, first, end);
    }
  }
  return shared;
}
