import { generators, startOf } from '../rotation/wigner.js';
import type { Orientations } from '../sample.js';
import { type Block, WORLD } from './blocks.js';
import { Expansion } from './expansion.js';

export type Vector = [x: number, y: number, z: number];

/** For each row and body, −df/dθ about the world's axes. f is linear in each Dˡ, whose derivative is GˡDˡ. */
export function torquesOf(blocks: readonly Block[], weights: Float64Array, data: Orientations): Vector[][] {
  const { bodies, matrices } = data;
  const expansion = new Expansion(blocks);
  const highest = Math.max(1, ...expansion.frames.map(({ degree }) => degree));
  const turns = [0, 1, 2].map((axis) => generators(axis, highest));
  const users = expansion.frames.map((frame) =>
    [...blocks.keys()].filter((b) => expansion.framesOf[b].includes(frame)),
  );
  const starts = [0];
  for (const [b, { size }] of blocks.entries()) starts.push(starts[b] + size);
  const [functions, turned] = [new Float64Array(expansion.size), new Float64Array(startOf(highest + 1))];

  return Array.from({ length: data.count }, (_, row) => {
    const torques = Array.from({ length: bodies }, (): Vector => [0, 0, 0]);
    expansion.load(data, row);
    for (const [f, frame] of expansion.frames.entries()) {
      const { from, body, degree, stack } = frame;
      frame.stack = turned;
      for (const [axis, turn] of turns.entries()) {
        multiplyStacks(turn, stack, degree, turned);
        let slope = 0;
        for (const b of users[f]) {
          expansion.writeBlock(b, functions, starts[b]);
          for (let k = starts[b]; k < starts[b + 1]; k++) slope += weights[k] * functions[k];
        }
        if (from === WORLD) torques[body][axis] -= slope;
        // This axis is the other body's, which feels the opposite torque.
        for (let a = 0; from !== WORLD && a < 3; a++) {
          const part = slope * matrices[9 * (row * bodies + from) + 3 * a + axis];
          torques[body][a] -= part;
          torques[from][a] += part;
        }
      }
      frame.stack = stack;
    }
    return torques;
  });
}

function multiplyStacks(sparse: Float64Array, right: Float64Array, degree: number, out: Float64Array): void {
  out.fill(0);
  for (let l = 1; l <= degree; l++) {
    const [side, at] = [2 * l + 1, startOf(l)];
    for (let i = 0; i < side; i++) {
      for (let j = 0; j < side; j++) {
        const entry = sparse[at + i * side + j];
        if (entry !== 0) for (let k = 0; k < side; k++) out[at + i * side + k] += entry * right[at + j * side + k];
      }
    }
  }
}
