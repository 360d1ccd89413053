import { HIGHEST_STAKE, type Wager } from '../certificate/wager.js';
import type { Noise } from '../options.js';
import { CLIP_SPREADS, differenceVariance, type Observations } from './observations.js';

/** Where no noise has been seen, any difference that is not tiny beside the expected one wins or loses in full. */
const NOISELESS_UNIT = 1 / 1024;
/** Below this unit variances underflow, and the unit itself must stand for the size of the noise. */
const SMALLEST_TO_SQUARE = 1e-150;

/** Kelly's wager on a difference whose mean is thought to be `gap`: the one under which wealth grows fastest. */
export function wagerOn(gap: number, seen: Observations, noise: Noise): Wager {
  const unit = unitOf(seen, noise) || NOISELESS_UNIT * gap;
  const meanSquare = differenceVariance(seen, noise) + (noise.kind === 'bounded' ? gap * gap : 0);
  const stake = Math.min(HIGHEST_STAKE, unit < SMALLEST_TO_SQUARE ? gap / unit : (gap * unit) / meanSquare);
  return gap > 0 && stake > 0 ? { stake, unit } : { stake: 0, unit: 1 };
}

/** About how much evidence one comparison yields under that wager. Only known noise lets a plain gap yield without limit. */
export function yieldUnder(seen: Observations, noise: Noise): (gap: number) => number {
  const variance = differenceVariance(seen, noise);
  const unit = unitOf(seen, noise);
  const fullWin = Math.log1p(HIGHEST_STAKE);
  return (gap) => {
    const againstNoise = (gap * gap) / (2 * variance);
    if (noise.kind === 'subgaussian') return againstNoise;
    return noise.kind === 'bounded'
      ? Math.min(againstNoise, (fullWin * gap) / unit)
      : 1 / (1 / fullWin + 1 / againstNoise);
  };
}

function unitOf(seen: Observations, noise: Noise): number {
  if (noise.kind === 'ordered') return CLIP_SPREADS * seen.spread;
  return noise.kind === 'subgaussian' ? noise.sigma : noise.max - noise.min;
}
