import fc from 'fast-check';
import { theorem } from 'test-support/theorem.js';
import { expect } from 'vitest';
import { anyGate, entropyGate, generate, randomGate, rollout } from '../../src/index.js';
import { transformersModel } from '../../src/transformers.js';
import { trees } from '../oracles/tree.js';
import { treeModel } from '../support.js';
import { treeRuntime } from '../tree-runtime.js';

const runs = fc.array(fc.record({ seed: fc.nat(3), start: fc.nat(6) }), { minLength: 1, maxLength: 6 });

theorem(
  {
    claim:
      'With caches, batches and rollouts, a seed gives the run that it gives alone and uncached, however promises interleave',
    source: 'derived',
    runs: 0.4,
  },
  [trees, runs, fc.integer({ min: 1, max: 8 }), fc.infiniteStream(fc.nat(12))],
  async (tree, wanted, batchSize, delays) => {
    const pause = async () => {
      const delay = delays.next().value;
      if (delay === 12) await new Promise(setImmediate);
      for (let turn = 0; turn < delay; turn++) await null;
    };
    const gate = anyGate(entropyGate(0.9), randomGate(0.3));
    const run = (model, wait, { seed, start }) => {
      const prompt = tree.inner[start % tree.inner.length];
      const reward = async (texts) => {
        await wait();
        return texts.map((text) => tree.reward(prompt + text));
      };
      const value = rollout(model, reward, { samples: 2 });
      return generate(model, prompt, { value, gate, seed, maxTokens: tree.depth - prompt.length });
    };
    const alone = [];
    for (const one of wanted) alone.push(await run(treeModel(tree), () => {}, one));

    const runtime = treeRuntime(tree.logits, { pause });
    const cached = transformersModel(runtime, { batchSize });
    expect(await Promise.all(wanted.map((one) => run(cached, pause, one)))).toEqual(alone);
    expect(runtime.caches.filter(({ data }) => data !== null)).toEqual([]);
  },
);
