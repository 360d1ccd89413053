// A language model that is small enough to list every text of. A text is a string of digits, one for each token.
import fc from 'fast-check';

export const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
export const normalised = (weights) => weights.map((weight) => weight / total(weights));
export const entropy = (p) => -total(p.map((chance) => chance * Math.log(chance)));
export const divergence = (p, q) => total(p.map((chance, i) => (chance > 0 ? chance * Math.log(chance / q[i]) : 0)));

const hundredths = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((whole) => whole / 100);

/** Each node has a logit, a reward and a coin, `isChosen`, from which a test can make any gate. */
export const trees = fc.tuple(fc.integer({ min: 2, max: 4 }), fc.integer({ min: 1, max: 4 })).chain(([width, deep]) => {
  const texts = [''];
  for (const text of texts) if (text.length < deep) for (let a = 0; a < width; a++) texts.push(text + a);
  const node = fc.record({ logit: hundredths(-3, 3), reward: hundredths(-2, 2), isChosen: fc.boolean() });
  return fc
    .array(node, { minLength: texts.length, maxLength: texts.length })
    .map((nodes) => makeTree(width, deep, new Map(texts.map((text, i) => [text, nodes[i]]))));
});

export const betas = hundredths(0.1, 3);

function makeTree(width, depth, nodes) {
  const children = (text) => Array.from({ length: width }, (_, a) => text + a);
  const texts = [...nodes.keys()];
  return {
    width,
    depth,
    children,
    inner: texts.filter((text) => text.length < depth),
    leaves: texts.filter((text) => text.length === depth),
    logits: (text) => children(text).map((child) => nodes.get(child).logit),
    base: (text) => normalised(children(text).map((child) => Math.exp(nodes.get(child).logit))),
    reward: (text) => nodes.get(text).reward,
    isChosen: (text) => nodes.get(text).isChosen,
    [fc.toStringMethod]: () => JSON.stringify([...nodes]),
  };
}

/** Q(s): the soft maximum of the rewards below `text`. */
export function softValue(tree, beta, text) {
  if (text.length === tree.depth) return tree.reward(text);
  const p = tree.base(text);
  return (
    Math.log(total(tree.children(text).map((child, a) => p[a] * Math.exp(beta * softValue(tree, beta, child))))) / beta
  );
}

/** E[R | s] under the base model. */
export function meanValue(tree, text) {
  if (text.length === tree.depth) return tree.reward(text);
  const p = tree.base(text);
  return total(tree.children(text).map((child, a) => p[a] * meanValue(tree, child)));
}

/** π*(· | s). */
export function optimalStep(tree, beta, text) {
  const p = tree.base(text);
  return normalised(tree.children(text).map((child, a) => p[a] * Math.exp(beta * softValue(tree, beta, child))));
}

/** The chance that `policy`, a function from a text to its next-token law, writes `text`. */
export function reach(policy, text) {
  return [...text].reduce((chance, digit, i) => chance * policy(text.slice(0, i))[digit], 1);
}

export function sequenceLaw(tree, policy) {
  return tree.leaves.map((leaf) => reach(policy, leaf));
}

/** J(π) = E[R] − KL(π ‖ p) / β, over whole texts. */
export function objective(tree, beta, policy) {
  const law = sequenceLaw(tree, policy);
  const reward = total(tree.leaves.map((leaf, i) => law[i] * tree.reward(leaf)));
  return reward - divergence(law, sequenceLaw(tree, tree.base)) / beta;
}
