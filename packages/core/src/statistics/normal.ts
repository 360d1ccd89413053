const SERIES_LIMIT = 3;
const FRACTION_TERMS = 80;

function density(z: number): number {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
}

/** P(Z ≤ z) for a standard normal Z. Its relative error is below 10⁻¹², also far out in the lower tail. */
export function normalCdf(z: number): number {
  if (z > 0) return 1 - normalCdf(-z);
  if (z < -SERIES_LIMIT) {
    // Laplace's continued fraction for the ratio of the tail to the density.
    let denominator = -z;
    for (let k = FRACTION_TERMS; k > 0; k--) denominator = -z + k / denominator;
    return density(z) / denominator;
  }
  // z + z³/3 + z⁵/15 + …, whose terms all have one sign.
  let series = 0;
  for (let term = z, k = 3; Math.abs(term) > 1e-18; k += 2) {
    series += term;
    term *= (z * z) / k;
  }
  return 0.5 + density(z) * series;
}

/** The z with P(Z ≤ z) = p, for 0 < p < 1. */
export function normalQuantile(p: number): number {
  if (p > 0.5) return -normalQuantile(1 - p);
  // Newton's method on the logarithm, which is concave, so the steps rise to the root from this start below it.
  let z = -Math.sqrt(-2 * Math.log(p));
  for (let step = Infinity, i = 0; Math.abs(step) > 1e-13 && i < 50; i++) {
    const tail = normalCdf(z);
    step = (Math.log(p / tail) * tail) / density(z);
    z += step;
  }
  return z;
}

/** The number of standard errors on each side of an interval at this `confidence`: 1.96 for 0.95. */
export function criticalValue(confidence: number): number {
  return -normalQuantile((1 - confidence) / 2);
}
