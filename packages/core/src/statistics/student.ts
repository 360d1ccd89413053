import { incompleteBeta } from './beta.js';
import { normalQuantile } from './normal.js';

/** The t with P(T ≤ t) = p for Student's T, for 0 < p < 1. With infinite `freedom`, T is normal. */
export function studentQuantile(p: number, freedom: number): number {
  if (p > 0.5) return -studentQuantile(1 - p, freedom);
  const z = normalQuantile(p);
  // Fisher's expansion, where the continued fraction would lose digits.
  if (freedom > 1e5) return z + (z ** 3 + z) / (4 * freedom);
  const tail = (t: number): number => incompleteBeta(freedom / (freedom + t * t), freedom / 2, 0.5) / 2;
  let [near, far] = [0, z - 1];
  while (tail(far) > p) [near, far] = [far, 2 * far];
  for (let i = 0; i < 55; i++) {
    const middle = (near + far) / 2;
    if (tail(middle) > p) near = middle;
    else far = middle;
  }
  return (near + far) / 2;
}
