/**
 * The exact expected loss of the mean model on f(x) = λx²/2, for one coordinate with gradient noise of deviation `noise`.
 * It follows the second moments E[xᵢ xₗ] of the workers from round to round.
 */
export function expectedLoss({ stepTimes, window, delay, density, rate, curvature, noise, start, rounds, rule }) {
  const ids = stepTimes.map((_, i) => i);
  const square = (entry) => ids.map((i) => ids.map((l) => entry(i, l)));
  const sandwich = (outer, inner) =>
    square((i, l) =>
      ids.reduce((sum, j) => sum + ids.reduce((s, k) => s + outer[i][j] * inner[j][k] * outer[l][k], 0), 0),
    );
  const decay = 1 - rate * curvature;
  const variance = (steps) => (steps === 0 ? 0 : decay ** 2 * variance(steps - 1) + (rate * noise) ** 2);
  const advance = (matrix, moments, steps) => {
    const moved = sandwich(matrix, moments);
    return square((i, l) => moved[i][l] + (i === l ? variance(steps[i]) : 0));
  };
  const decayBy = (steps) => square((i, l) => (i === l ? decay ** steps[i] : 0));
  const before = stepTimes.map((time) => window / time);
  const during = stepTimes.map((time) => (rule === 'blocking' ? 0 : delay / time));
  const averaging = square(() => 1 / ids.length);
  const correcting = square((i, l) => averaging[i][l] + decayBy(during)[i][l] - Number(i === l));

  let moments = square(() => start ** 2);
  for (let round = 0; round < rounds; round++) {
    const sent = advance(decayBy(before), moments, before);
    const off = advance(decayBy(during), sent, during);
    const on = rule === 'corrected' ? advance(correcting, sent, during) : sandwich(averaging, sent);
    moments = square((i, l) => (1 - density) * off[i][l] + density * on[i][l]);
  }
  return (curvature / 2) * sandwich(averaging, moments)[0][0];
}
