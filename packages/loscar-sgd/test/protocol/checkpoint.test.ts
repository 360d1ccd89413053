import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resolveSettings } from '../../src/method/settings.js';
import { makeCheckpoint, restoreCheckpoint } from '../../src/reducer/checkpoint.js';
import { INIT, Network, onSimulatedClock } from '../network.js';
import { bitsOf, refusal } from '../support.js';

const TEXT = readFileSync(new URL('../fixtures/loscar-checkpoint-v1.json', import.meta.url), 'utf8');
const SETTINGS = resolveSettings(INIT, { density: 0.4, rounds: 6 });

function restore(stored, settings = SETTINGS) {
  const model = new Float64Array(5);
  return { round: restoreCheckpoint(stored, settings, model), model: [...model] };
}

test('version 1 is read, also as an editor on Windows saves it', () => {
  const expected = { round: 4, model: [0.1, -2.5, 1e-300, 0, 7] };
  expect(restore(TEXT)).toEqual(expected);
  expect(restore(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)).toEqual(expected);
});

test('a model of many pieces comes back to the bit', () => {
  const model = Float32Array.from({ length: 30_001 }, (_, j) => Math.tan(j));
  const settings = resolveSettings(model, { density: 1, rounds: 1 });
  const restored = new Float32Array(model.length);
  restoreCheckpoint(JSON.stringify(makeCheckpoint(1, settings, model)), settings, restored);
  expect(bitsOf(restored)).toBe(bitsOf(model));
});

test.each([
  [{ version: 2 }, 'NEWER_VERSION', /Upgrade/],
  [{ format: 'theoremkit/tree' }, 'INVALID_FORMAT', /Expected the format/],
  [{ round: -1 }, 'INVALID_FORMAT', /round must be/],
  [{ settings: { ...SETTINGS, rule: 'mean' } }, 'INVALID_FORMAT', /settings.rule must be/],
  [{ settings: { ...SETTINGS, seed: 3 } }, 'RUN_CONFLICT', /`seed` is 0, not 3/],
  [{ model: ['AAAA'] }, 'INVALID_FORMAT', /40 bytes/],
  [{ model: ['%'] }, 'INVALID_FORMAT', /40 bytes/],
  [{ model: [btoa('x'.repeat(40))] }, 'INVALID_FORMAT', /hash of model/],
])('%j is refused', (change, code, message) => {
  expect(() => restore({ ...JSON.parse(TEXT), ...change })).toThrow(refusal(code, message));
});

test('a finished run can be taken further, and checkpoints come as often as asked', () =>
  onSimulatedClock(async () => {
    const checkpoints = [];
    const run = async (options) => {
      const network = new Network();
      network.worker(0);
      const onCheckpoint = (checkpoint) => checkpoints.push(checkpoint);
      return network.reducer({ workers: 1, checkpointEvery: 2, onCheckpoint, ...options }).outcome;
    };
    const { model } = await run({ rounds: 3 });
    expect(restore(checkpoints.at(-1))).toEqual({ round: 3, model: [...model] });
    expect(await run({ rounds: 3, resume: checkpoints.at(-1) })).toMatchObject({ rounds: 3, model });
    await run({ rounds: 5, resume: checkpoints.at(-1) });
    expect(checkpoints.map(({ round }) => round)).toEqual([2, 3, 3, 4, 5]);
  }));

test('an old checkpoint does not undo the rounds that the store has, and a newer one is refused', () =>
  onSimulatedClock(async () => {
    const network = new Network({ logCopies: 8 });
    network.worker(0);
    const checkpoints = [];
    const onCheckpoint = (checkpoint) => checkpoints.push(checkpoint);
    const first = network.reducer({ workers: 1, onCheckpoint, onProgress: ({ round }) => round === 3 && first.kill() });
    await first.outcome;
    const ahead = await network.reducer({ workers: 1, resume: TEXT }).outcome;
    expect(ahead).toEqual(refusal('RUN_CONFLICT', /at round 3, before round 4/));
    const { history } = await network.reducer({ workers: 1, resume: checkpoints[0] }).outcome;
    expect(history.map(({ round }) => round)).toEqual([4, 5, 6, 7]);
  }));
