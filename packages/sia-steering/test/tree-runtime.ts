// Stands where @huggingface/transformers would, so that the adapter's cache handling can be checked on every text.
// Its cache holds the tokens themselves: a wrong row or a lost token gives the logits of another text.

class Tensor {
  constructor(type, data, dims) {
    if (data.length !== dims.reduce((a, b) => a * b, 1)) throw new Error(`${data.length} entries in ${dims}`);
    Object.assign(this, { type, data, dims });
  }
  to() {
    return this;
  }
  dispose() {
    this.data = null;
  }
}

/** Each text starts with the token 9. `passes` has the shape of each input, and `caches` every cache given out. */
export function treeRuntime(logitsOf, { pause = () => {}, config = {} } = {}) {
  const [passes, caches] = [[], []];
  const rowsOf = ({ data, dims }) =>
    Array.from({ length: dims[0] }, (_, row) =>
      Array.from(data, Number).slice((row * data.length) / dims[0], ((row + 1) * data.length) / dims[0]),
    );
  async function forward({ input_ids, attention_mask, past_key_values }) {
    passes.push(input_ids.dims);
    await pause();
    const past = past_key_values && rowsOf(past_key_values['past_key_values.0.key']);
    const texts = rowsOf(input_ids).map((fresh, row) => [...(past?.[row] ?? []), ...fresh]);
    const [rows, length, fresh] = [texts.length, texts[0].length, input_ids.dims[1]];
    if (String(attention_mask.dims) !== String([rows, length])) throw new Error('The mask does not cover the text.');
    const logits = texts.flatMap((text) =>
      Array.from({ length: fresh }, (_, i) => logitsOf(text.slice(1, length - fresh + i + 1).join(''))),
    );
    caches.push(new Tensor('float32', Float32Array.from(texts.flat()), [rows, 1, length, 1]));
    return {
      logits: new Tensor('float32', Float64Array.from(logits.flat()), [rows, fresh, logits[0].length]),
      'present.0.key': caches.at(-1),
    };
  }
  const tokenizer = Object.assign(() => ({ input_ids: new Tensor('int64', [], [0]) }), {
    encode: (text) => [9, ...Array.from(text, Number)],
    decode: (tokens) => tokens.filter((token) => token !== 9).join(''),
  });
  return { model: { config, forward }, tokenizer, passes, caches };
}
