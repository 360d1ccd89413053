const RATE = 0.005;
const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;

/** Returns a function that moves `parameters` one step of Adam against a gradient. */
export function adam(parameters: Float64Array): (gradient: Float64Array) => void {
  const means = new Float64Array(parameters.length);
  const squares = new Float64Array(parameters.length);
  let count = 0;
  return (gradient) => {
    count++;
    const rate = (RATE * Math.sqrt(1 - SQUARE_DECAY ** count)) / (1 - MEAN_DECAY ** count);
    for (let i = 0; i < parameters.length; i++) {
      means[i] += (1 - MEAN_DECAY) * (gradient[i] - means[i]);
      squares[i] += (1 - SQUARE_DECAY) * (gradient[i] ** 2 - squares[i]);
      parameters[i] -= (rate * means[i]) / (Math.sqrt(squares[i]) + 1e-12);
    }
  };
}
