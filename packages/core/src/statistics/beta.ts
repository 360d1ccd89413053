/** `ln Γ(x)` for x > 0, by Stirling's series after a shift to 15 or more. */
export function logGamma(x: number): number {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const square = x * x;
  const series = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / square) / square) / square) / x;
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The regularised incomplete beta function, from its continued fraction (DLMF 8.17.22) by Lentz's method. */
export function incompleteBeta(x: number, a: number, b: number): number {
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let [value, numerator, denominator] = [1, 1, 0];
  for (let k = 1, change = 0; Math.abs(change - 1) > 1e-15 && k < 10_000; k++) {
    const m = k >> 1;
    const term = (x * (k % 2 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + k - 1) * (a + k));
    denominator = 1 / (1 + term * denominator);
    numerator = 1 + term / numerator;
    change = numerator * denominator;
    value *= change;
  }
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) + logGamma(a + b) - logGamma(a) - logGamma(b)) / (a * value);
}
