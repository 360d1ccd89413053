import { CONFIDENCE, type Instance } from './instances.js';

interface Point {
  count: number;
  total: number;
}

/** It stops here, in units of H. */
export const MOST_SAMPLES = 1e9;
/** The confidence sequences are tightest near this many times H samples, which the method is told. */
const TUNING = 5;
/** A batch adds this share to a point's samples, which overstates the cost by no more. */
const BATCH = 0.01;

/**
 * The textbook method at the same confidence: sample the quartiles until their confidence sequences (normal mixtures)
 * separate, and cut. The risk is split evenly over the points, and a point keeps its samples between rounds.
 */
export function quartileBisection({ f, tolerance, sigma, hardness, random }: Instance): { x: number; samples: number } {
  const noise = random.stream('quartiles');
  const mostRounds = Math.ceil(Math.log(2 * tolerance) / Math.log(0.75));
  const risk = (1 - CONFIDENCE) / (3 * mostRounds);
  const prior = TUNING * hardness;
  const radius = ({ count }: Point): number =>
    (sigma * Math.sqrt((count + prior) * Math.log((count + prior) / (prior * risk ** 2)))) / count;
  const isAbove = (a: Point, b: Point): boolean => a.total / a.count - radius(a) > b.total / b.count + radius(b);

  const points = new Map<number, Point>();
  let [low, high, samples] = [0, 1, 0];
  while (high - low > 2 * tolerance && samples < MOST_SAMPLES * hardness) {
    const settings = [0.25, 0.5, 0.75].map((share) => low + share * (high - low));
    const [left, middle, right] = settings.map(
      (x) => points.get(x) ?? points.set(x, { count: 0, total: 0 }).get(x),
    ) as Point[];
    const counts = [left.count, middle.count, right.count];
    const x = settings[counts.indexOf(Math.min(...counts))];
    const point = points.get(x) as Point;
    // The sum of a batch of normal values is itself normal.
    const batch = Math.ceil(BATCH * point.count) || 1;
    point.total += batch * f(x) + Math.sqrt(batch) * sigma * noise.normal();
    point.count += batch;
    samples += batch;

    if (isAbove(middle, right)) low = settings[1];
    else if (isAbove(left, middle) || isAbove(left, right)) low = settings[0];
    if (isAbove(middle, left)) high = settings[1];
    else if (isAbove(right, middle) || isAbove(right, left)) high = settings[2];
  }
  return { x: (low + high) / 2, samples };
}
