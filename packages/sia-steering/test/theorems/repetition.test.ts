import fc from 'fast-check';
import { theorem } from 'test/support/theorem.js';
import { denseGate, generate } from '../../src/index.js';
import {
  betas,
  divergence,
  entropy,
  normalised,
  reach,
  sequenceLaw,
  softValue,
  total,
  trees,
} from '../oracles/tree.js';
import { expectNear, toyModel } from '../support.js';

/** The tree as a model whose run goes through `text`, and then has all its candidates. */
function modelThrough(tree, text) {
  return toyModel([...'0123'], (_, tokens) => {
    const logits = tree.logits(tokens.join(''));
    return logits.map((logit, token) =>
      tokens.length >= text.length || token === +text[tokens.length] ? logit : -Infinity,
    );
  });
}

theorem(
  {
    claim: 'With a repetition penalty, dense steering is optimal for the penalised model, and KL is measured from it',
    source: 'derived',
    runs: 0.3,
  },
  [trees, betas, fc.constantFrom(0.3, 1, 4)],
  async (tree, beta, repetitionPenalty) => {
    const timesUsed = (text, token) => [...text].filter((digit) => +digit === token).length;
    const base = (text) =>
      normalised(tree.base(text).map((p, token) => p / Math.exp(repetitionPenalty) ** timesUsed(text, token)));
    const penalised = { ...tree, base };
    const value = ({ texts }) => texts.map((text) => softValue(penalised, beta, text));
    const steps = new Map();
    for (const text of tree.inner) {
      const options = { value, gate: denseGate(), weight: beta, repetitionPenalty, maxTokens: text.length + 1 };
      steps.set(text, (await generate(modelThrough(tree, text), '', options)).steps.at(-1));
    }
    const policy = (text) =>
      steps
        .get(text)
        .candidates.toSorted((a, b) => a.token - b.token)
        .map(({ probability }) => probability);

    const [law, unsteered] = [sequenceLaw(tree, policy), sequenceLaw(tree, base)];
    expectNear(law, normalised(unsteered.map((p, i) => p * Math.exp(beta * tree.reward(tree.leaves[i])))));
    const meanKl = total(tree.inner.map((text) => reach(policy, text) * steps.get(text).kl));
    expectNear([meanKl], [divergence(law, unsteered)]);
    expectNear(
      tree.inner.map((text) => steps.get(text).entropy),
      tree.inner.map((text) => entropy(base(text))),
    );
  },
);
