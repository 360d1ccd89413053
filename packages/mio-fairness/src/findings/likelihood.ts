// The evidence in a 2 × 2 table: `hits` of `size` in a subgroup, and `allHits` of `allSize` in all.

function logLikelihood(hits: number, size: number): number {
  const misses = size - hits;
  return (hits > 0 ? hits * Math.log(hits / size) : 0) + (misses > 0 ? misses * Math.log(misses / size) : 0);
}

/** Of two binomial rates against one: Kulldorff's (1997) Bernoulli scan statistic. It is convex in `hits` and `size`. */
export function logLikelihoodRatio(hits: number, size: number, allHits: number, allSize: number): number {
  return logLikelihood(hits, size) + logLikelihood(allHits - hits, allSize - size) - logLikelihood(allHits, allSize);
}

/** Stirling's series, once `n` is large enough for it to be good to 10⁻¹². */
function logFactorial(n: number): number {
  if (n < 20) return logFactorial(n + 1) - Math.log(n + 1);
  const series = (1 / 12 - (1 / 360 - 1 / (1260 * n * n)) / (n * n)) / n;
  return n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + series;
}

function logChoose(n: number, k: number): number {
  return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/** The logarithm of Fisher's exact p-value for so many hits or more. All four are whole numbers. */
export function logFisherTail(hits: number, size: number, allHits: number, allSize: number): number {
  // No more than is expected has a p-value near ½ or above, and summing it could overflow.
  if (hits * allSize <= allHits * size) return 0;
  const allMisses = allSize - allHits;
  let tail = 0;
  for (let k = hits, term = 1; term > 1e-16 * tail; k++) {
    tail += term;
    term *= ((allHits - k) * (size - k)) / ((k + 1) * (allMisses - size + k + 1));
  }
  return logChoose(allHits, hits) + logChoose(allMisses, size - hits) - logChoose(allSize, size) + Math.log(tail);
}
