// A frequency penalty over a sliding window. It depends on the prefix alone, so the penalised model is a language model
// like any other, and the one that the gate, the guarantees and `kl` refer to. It subtracts, since back ends give logits
// only up to a constant, on which the division of CTRL (Keskar et al. 2019) would depend.
import type { Candidate } from '../language-model.js';

const WINDOW = 64;

/** The candidates' logits, less `penalty` for each time that they stand among the last of `tokens`. */
export function penalizedLogits(
  candidates: readonly Candidate[],
  tokens: readonly number[],
  penalty: number,
): Float64Array {
  const recent = penalty === 0 ? [] : tokens.slice(-WINDOW);
  return Float64Array.from(
    candidates,
    ({ token, logprob }) => logprob - penalty * recent.filter((earlier) => earlier === token).length,
  );
}
