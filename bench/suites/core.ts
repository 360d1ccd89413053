import { createRandom, gram, type Matrix, multiply, multiplyVector, toArrays } from '@theoremkit/core';
import { Matrix as MlMatrix } from 'ml-matrix';
import { type Contender, interleave, timed } from '../measure.js';
import { startPeer } from '../python-peer.js';
import { formatMs, type Part, type Result, result } from '../result.js';

const ROUNDING = 1e-10; // sums of at most 2,000 terms no larger than 1

/** `left · right`, or `leftᵀ · left` when there is no `right`. Each side has its inputs in its own form already. */
interface Product {
  readonly name: string;
  readonly left: Matrix;
  readonly right?: Matrix;
  readonly ours: () => Float64Array;
  readonly mlMatrix: () => MlMatrix;
  /** Calls in each timing, so that none is over in microseconds or spent on a cold cache. */
  readonly calls: number;
  readonly mlMatrixTarget?: number;
}

function randomMatrix(rows: number, columns: number, seed: number): Matrix {
  const random = createRandom(seed);
  return { rows, columns, values: Float64Array.from({ length: rows * columns }, () => 2 * random.float() - 1) };
}

function repeated<Answer>(calls: number, work: () => Answer): Contender<Answer> {
  return timed(() => {
    for (let call = 1; call < calls; call++) work();
    return work();
  });
}

function largestDifference(ours: Float64Array, theirs: readonly number[]): number {
  if (ours.length !== theirs.length) return Infinity;
  return ours.reduce((largest, value, i) => Math.max(largest, Math.abs(value - theirs[i])), 0);
}

async function* compare({ name, left, right, calls, mlMatrixTarget, ...work }: Product): AsyncGenerator<Result> {
  const python = startPeer('numpy_algebra.py', 'core');
  try {
    for (const [key, { rows, columns, values }] of Object.entries({ left, ...(right && { right }) })) {
      const shape = columns === 1 ? [rows] : [rows, columns];
      await python.call('load', { name: key, shape, values: Buffer.from(values.buffer).toString('base64') });
    }
    const keywords = { left: 'left', right: right ? 'right' : 'left', transpose: !right, calls };
    const [ours, mlMatrix, numpy] = await interleave(
      [
        repeated(calls, work.ours),
        repeated(calls, work.mlMatrix),
        async () => ({ ms: await python.call<number>('product', keywords), answer: null }),
      ],
      { rounds: 15, warmUps: 3 },
    );
    const peers = [
      {
        peer: 'ml-matrix',
        label: 'ml-matrix',
        ms: mlMatrix.ms,
        answer: mlMatrix.answer.to1DArray(),
        target: mlMatrixTarget,
      },
      {
        peer: 'NumPy, one thread',
        label: await python.call<string>('describe', {}),
        ms: numpy.ms,
        answer: await python.call<number[]>('last_answer', {}),
      },
    ];
    for (const { peer, label, ms, answer, target = null } of peers) {
      const difference = largestDifference(ours.answer, answer);
      if (!(difference <= ROUNDING)) throw new Error(`${name}: ${peer} differs from us by ${difference}`);
      const times = `ours ${formatMs(ours.ms / calls)}, theirs ${formatMs(ms / calls)} (${label})`;
      const detail = `${times}; largest difference ${Number(difference.toPrecision(2))}`;
      yield result({ case: name, peer, ratio: ms / ours.ms, target, detail });
    }
  } finally {
    python.close();
  }
}

export default {
  product() {
    const [left, right] = [randomMatrix(256, 256, 1), randomMatrix(256, 256, 2)];
    const [a, b] = [left, right].map((matrix) => new MlMatrix(toArrays(matrix)));
    const work = { ours: () => multiply(left, right).values, mlMatrix: () => a.mmul(b) };
    return compare({ name: '256 × 256 matrix product', left, right, ...work, calls: 5, mlMatrixTarget: 15 });
  },
  'matrix-vector'() {
    const [left, right] = [randomMatrix(512, 512, 3), randomMatrix(512, 1, 4)];
    const [a, x] = [left, right].map((matrix) => new MlMatrix(toArrays(matrix)));
    const work = { ours: () => multiplyVector(left, right.values), mlMatrix: () => a.mmul(x) };
    return compare({ name: '512 × 512 matrix times a vector', left, right, ...work, calls: 100 });
  },
  gram() {
    const left = randomMatrix(2000, 128, 5);
    const a = new MlMatrix(toArrays(left));
    const work = { ours: () => gram(left).values, mlMatrix: () => a.gram() };
    return compare({ name: 'Gram matrix of 2,000 × 128', left, ...work, calls: 5 });
  },
} satisfies Record<string, Part>;
