import { TheoremkitError } from '@theoremkit/core';
import { checkValue, rule } from '@theoremkit/core/internal/options';
import { formatCount } from '@theoremkit/core/internal/text';
import { basisSize, MOST_FUNCTIONS, ONLY_CONSTANT, type Shape } from '../basis/shape.js';
import type { Settings } from './options.js';

export interface Rung extends Shape {
  readonly basisSize: number;
  readonly isTooLarge: boolean;
  /** Small enough for the residual test, which costs less than a fit. */
  readonly isTestable: boolean;
}

/** With far more functions than rows, ridge explains next to nothing. */
const MOST_FUNCTIONS_PER_ROW = 4;
const MOST_BANDWIDTH = 1200;

/** For each class that the settings allow, its bases by bandwidth, up to the first that is too large. */
export function laddersOf(bodies: number, rows: number, settings: Settings): Rung[][] {
  const { bandwidth: fixed, maxSize } = settings;
  if (settings.bodyOrder) checkValue('bodyOrder', settings.bodyOrder, rule.integer(1, bodies));
  const ladders: Rung[][] = [];
  for (const invariant of settings.invariant === undefined ? [true, false] : [settings.invariant]) {
    for (let bodyOrder = settings.bodyOrder ?? 1; bodyOrder <= (settings.bodyOrder ?? bodies); bodyOrder++) {
      if (invariant && bodyOrder === 1) continue;
      const ladder: Rung[] = [];
      // Below this bandwidth no term has so many bodies, and the lower order has the same basis.
      const least = settings.bodyOrder ? 2 : 2 * bodyOrder;
      for (let bandwidth = Math.max(least, fixed ?? 0); bandwidth <= (fixed ?? MOST_BANDWIDTH); bandwidth += 2) {
        const size = basisSize(bodies, { invariant, bodyOrder, bandwidth });
        if (size === (ladder.at(-1)?.basisSize ?? 1)) continue;
        const most = fixed
          ? MOST_FUNCTIONS
          : Math.min(2 * maxSize, ladder[0] ? MOST_FUNCTIONS_PER_ROW * rows : Infinity);
        const isTooLarge = Math.min(size, rows) > maxSize || size > most;
        ladder.push({ invariant, bodyOrder, bandwidth, basisSize: size, isTooLarge, isTestable: size <= 4 * maxSize });
        if (isTooLarge) break;
      }
      if (ladder[0]) ladders.push(ladder);
      if (ladder[0]?.isTooLarge) break;
    }
  }
  if (ladders.length === 0) throw new TheoremkitError('INVALID_OPTION', ONLY_CONSTANT);
  if (ladders.some(([first]) => !first.isTooLarge)) return ladders;
  const smallest = Math.min(...ladders.map(([first]) => first.basisSize));
  throw new TheoremkitError(
    'LIMIT_EXCEEDED',
    `The smallest model that the options allow has ${formatCount(smallest)} functions. ${smallest > MOST_FUNCTIONS ? `The limit is ${formatCount(MOST_FUNCTIONS)}, so` : 'Raise `maxSize`, or'} lower \`bandwidth\` or \`bodyOrder\`.`,
  );
}
