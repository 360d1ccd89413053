// The Peter-Weyl basis of SO(3)ⁿ, in blocks: products of Wigner matrices of some bodies, or their invariant contractions.
import { invariantTensors } from '../rotation/coupling.js';
import type { Shape } from './shape.js';

/** A Wigner matrix of a body's rotation, seen from the world or from another body. */
export interface Factor {
  readonly from: number;
  readonly body: number;
  readonly degree: number;
}

export const WORLD = -1;

/** Its shape is the least that includes it. */
export interface Block extends Shape {
  /** One for each of its bodies. */
  readonly degrees: readonly number[];
  readonly factors: readonly Factor[];
  /** What the factors' row indices are contracted with. Without any, the functions are the products of their entries. */
  readonly tensors: readonly Float64Array[];
  /** Gives the functions a mean square of 1. */
  readonly scale: number;
  readonly size: number;
}

const CONSTANT: Block = {
  invariant: true,
  bodyOrder: 0,
  bandwidth: 0,
  degrees: [],
  factors: [],
  tensors: [],
  scale: 1,
  size: 1,
};

/** In order of bandwidth, so that a narrower basis of the same class is a prefix. Stored weights rely on this order. */
export function blocksOf(bodies: number, { invariant, bodyOrder, bandwidth }: Shape): Block[] {
  const blocks = [CONSTANT];
  const extend = (factors: readonly Factor[], used: number): void => {
    if (factors.length === bodyOrder) return;
    for (let body = (factors.at(-1)?.body ?? -1) + 1; body < bodies; body++) {
      for (let degree = 1; used + degree * (degree + 1) <= bandwidth; degree++) {
        const [more, cost] = [[...factors, { from: WORLD, body, degree }], used + degree * (degree + 1)];
        const block = {
          invariant,
          bodyOrder: more.length,
          bandwidth: cost,
          degrees: more.map((factor) => factor.degree),
          ...(invariant ? contracted : product)(more),
        };
        if (block.size > 0) blocks.push(block);
        extend(more, cost);
      }
    }
  };
  extend([], 0);
  return blocks.sort((a, b) => a.bandwidth - b.bandwidth);
}

export function sizeOf(blocks: readonly Block[]): number {
  return blocks.reduce((total, { size }) => total + size, 0);
}

type Functions = Omit<Block, keyof Shape | 'degrees'>;

function sides(factors: readonly Factor[]): number {
  return factors.reduce((total, { degree }) => total * (2 * degree + 1), 1);
}

function product(factors: readonly Factor[]): Functions {
  return { factors, tensors: [], scale: Math.sqrt(sides(factors)), size: sides(factors) ** 2 };
}

/** An invariant function may be worked out in the first body's frame, where that body's Wigner matrix is the identity. */
function contracted(all: readonly Factor[]): Functions {
  const factors = all.slice(1).map((factor) => ({ ...factor, from: all[0].body }));
  if (all.length === 2 && all[0].degree === all[1].degree) return product(factors);
  const tensors = all.length > 2 ? invariantTensors(all.map(({ degree }) => degree)) : [];
  return { factors, tensors, scale: Math.sqrt(sides(all)), size: tensors.length * sides(all) };
}
