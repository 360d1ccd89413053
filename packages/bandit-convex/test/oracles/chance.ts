/** The most successes in `runs` that a chance of `rate` allows, but for a chance of 1 in 1,000. */
export function mostSuccesses(runs, rate) {
  let count = 0;
  for (let term = (1 - rate) ** runs, below = term; below < 0.999; count++) {
    term *= ((runs - count) / (count + 1)) * (rate / (1 - rate));
    below += term;
  }
  return count;
}

/** The exact mean of `g(values)`, where each value has its own finite law of `[value, probability]` pairs. */
export function exactMean([law, ...rest], g, values = []) {
  if (!law) return g(values);
  return law.reduce((total, [value, probability]) => total + probability * exactMean(rest, g, [...values, value]), 0);
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
