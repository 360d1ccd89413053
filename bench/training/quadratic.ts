import { type Step, sgd } from '@theoremkit/loscar-sgd';

/** Next to no work, but with the gradient's buffer that any real step has. */
export default function quadraticStep(): Step {
  return sgd((x, gradient) => gradient.set(x), { learningRate: 0.001 });
}
