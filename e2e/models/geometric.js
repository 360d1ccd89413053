const END_OF_TEXT = 258;

/**
 * A request to `uniform.gguf` whose answers have exactly geometric lengths. The end of text and `mean − 1` printable
 * bytes stay equally likely, and every sampler that would cut the list short is off.
 * @param {number} mean Tokens in an answer, the end of text included. At most 90.
 */
export function geometricRequest(mean) {
  const allowed = [END_OF_TEXT, ...Array.from({ length: mean - 1 }, (_, i) => '!'.charCodeAt(0) + i)];
  return {
    prompt: 'Go',
    logit_bias: Object.fromEntries(allowed.map((token) => [token, 100])),
    temperature: 1,
    top_k: 0,
    top_p: 1,
    min_p: 0,
    max_tokens: 20 * mean,
  };
}

/**
 * The mean of independent values, and its standard error.
 * @param {readonly number[]} values
 */
export function estimate(values) {
  const mean = values.reduce((total, value) => total + value) / values.length;
  const squares = values.reduce((total, value) => total + (value - mean) ** 2, 0);
  return { mean, error: Math.sqrt(squares / (values.length * (values.length - 1))) };
}
