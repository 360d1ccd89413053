import type { Random } from '../random.js';

/** How often each of `count` things comes up in as many draws with replacement. */
export function drawMultiplicities(random: Random, count: number): Float64Array {
  const times = new Float64Array(count);
  for (let k = 0; k < count; k++) times[Math.floor(random.float() * count)]++;
  return times;
}

/** The value with `share` of the others below it, taken on the outer side. It sorts `values`. */
export function percentile(values: Float64Array, share: number): number {
  const outer = Math.max(0, Math.floor((values.length + 1) * Math.min(share, 1 - share) + 1e-9) - 1);
  return values.sort()[share < 0.5 ? outer : values.length - 1 - outer];
}
