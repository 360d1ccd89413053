import { expect } from 'vitest';
import { generate } from '../src/index.js';

const utf8 = new TextDecoder();

/**
 * A language model whose logits are `logitsAfter(prompt, tokens)`, and whose tokens are the texts or byte arrays in `pieces`.
 * `open` counts the decoders that have not been disposed of. `pause` is awaited in every call.
 */
export function toyModel(pieces, logitsAfter, { eos, pause = () => {} } = {}) {
  const bytes = pieces.map((piece) => [...(typeof piece === 'string' ? new TextEncoder().encode(piece) : piece)]);
  const model = {
    open: 0,
    async start(prompt) {
      await pause();
      model.open++;
      const tokens = [];
      return {
        async top(k) {
          await pause();
          const candidates = logitsAfter(prompt, tokens).map((logprob, token) => ({ token, logprob }));
          return candidates.sort((a, b) => b.logprob - a.logprob).slice(0, k);
        },
        async push(token) {
          await pause();
          tokens.push(token);
        },
        async dispose() {
          model.open--;
        },
      };
    },
    decode: (tokens) => utf8.decode(Uint8Array.from(tokens.flatMap((token) => bytes[token]))),
    isEos: (token) => token === eos,
  };
  return model;
}

/** Writes the tokens of `script`, and nothing else. */
export function scriptedModel(pieces, script, options) {
  return toyModel(
    pieces,
    (_, { length }) => pieces.map((_, token) => (token === script[length] ? 0 : -Infinity)),
    options,
  );
}

/** Four letters, with logits that vary from step to step. */
export function letterModel(options) {
  const logitsAfter = (prompt, tokens) => {
    const phase = tokens.reduce((sum, token) => (3.1 * sum + token + 1) % 97, prompt.length);
    return [1, 2, 3, 4].map((turn) => 2 * Math.sin(turn * phase + turn));
  };
  return toyModel([...'abcd'], logitsAfter, options);
}

export const countOf = (letter) => (texts) => texts.map((text) => text.split(letter).length - 1);
export const likesA = ({ texts }) => countOf('a')(texts);

/** The prompt is a node of the tree. */
export function treeModel(tree, options) {
  return toyModel([...'0123'], (prompt, tokens) => tree.logits(prompt + tokens.join('')), options);
}

export const valueFrom =
  (worth) =>
  ({ prompt, texts }) =>
    texts.map((text) => worth(prompt + text));

/** The step that `generate` takes at each inner node of the tree, and the policy that those steps make up. */
export async function policyOf(tree, optionsAt) {
  const model = treeModel(tree);
  const steps = new Map();
  for (const text of tree.inner) {
    steps.set(text, (await generate(model, text, { maxTokens: 1, ...optionsAt(text) })).steps[0]);
  }
  const policy = (text) =>
    steps
      .get(text)
      .candidates.toSorted((a, b) => a.token - b.token)
      .map(({ probability }) => probability);
  return { policy, steps };
}

export function expectNear(found, expected, tolerance = 1e-10) {
  expect(found.length).toBe(expected.length);
  expect(Math.max(...expected.map((number, i) => Math.abs(found[i] - number)))).toBeLessThan(tolerance);
}

export function failure(code, message) {
  return expect.objectContaining({ name: 'TheoremkitError', code, message: expect.stringContaining(message) });
}
