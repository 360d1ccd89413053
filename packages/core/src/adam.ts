const MEAN_DECAY = 0.9;

/**
 * Returns a function that moves `parameters` one step of Adam (Kingma and Ba, 2015) against a gradient.
 * A lower `squareDecay` forgets old gradients sooner.
 */
export function adam(
  parameters: Float64Array,
  squareDecay = 0.999,
): (gradient: ArrayLike<number>, rate: number) => void {
  const means = new Float64Array(parameters.length);
  const squares = new Float64Array(parameters.length);
  let count = 0;
  return (gradient, rate) => {
    count++;
    const unbiased = (rate * Math.sqrt(1 - squareDecay ** count)) / (1 - MEAN_DECAY ** count);
    for (let i = 0; i < parameters.length; i++) {
      means[i] += (1 - MEAN_DECAY) * (gradient[i] - means[i]);
      squares[i] += (1 - squareDecay) * (gradient[i] ** 2 - squares[i]);
      parameters[i] -= (unbiased * means[i]) / (Math.sqrt(squares[i]) + 1e-12);
    }
  };
}
