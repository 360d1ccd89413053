import { createRandom, gram, type Matrix, multiply, multiplyVector, toArrays } from '@theoremkit/core';
import { leadingEigen, solvePositiveDefinite, symmetricEigen } from '@theoremkit/core/decompose';
import { CholeskyDecomposition, EigenvalueDecomposition, Matrix as MlMatrix } from 'ml-matrix';
import { type Contender, interleave, timed } from '../measure.js';
import { startPeer } from '../python-peer.js';
import { formatMs, type Part, type Result, result } from '../result.js';

const ROUNDING = 1e-10; // sums of at most 2,000 terms no larger than 1

/** A decomposition of `left`, or else `left · right`, or else `leftᵀ · left`. Each side has its inputs in its own form already. */
interface Job {
  readonly name: string;
  readonly left: Matrix;
  readonly right?: Matrix;
  readonly decomposition?: 'solve' | 'eigen' | 'leading';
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

async function* compare({
  name,
  left,
  right,
  decomposition,
  calls,
  mlMatrixTarget,
  ...work
}: Job): AsyncGenerator<Result> {
  const python = startPeer('numpy_algebra.py', 'core');
  try {
    for (const [key, { rows, columns, values }] of Object.entries({ left, ...(right && { right }) })) {
      const shape = columns === 1 ? [rows] : [rows, columns];
      await python.call('load', { name: key, shape, values: Buffer.from(values.buffer).toString('base64') });
    }
    const operands = { left: 'left', right: right ? 'right' : 'left', transpose: !right };
    const keywords = decomposition ? { job: decomposition, calls } : { ...operands, calls };
    const [ours, mlMatrix, numpy] = await interleave(
      [
        repeated(calls, work.ours),
        repeated(calls, work.mlMatrix),
        async () => ({
          ms: await python.call<number>(decomposition ? 'decompose' : 'product', keywords),
          answer: null,
        }),
      ],
      { rounds: calls > 1 ? 15 : 7, warmUps: 3 },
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

/** A sample covariance, with eigenvalues between about 0.03 and 1. */
function covariance(size: number): Matrix {
  const square = gram(randomMatrix(2 * size, size, size));
  return { ...square, values: square.values.map((value) => value / (2 * size)) };
}

/** Every side finds the vectors too; the values are compared. ml-matrix cannot find only some. */
function compareEigen(size: number, calls: number, leading?: 8): AsyncGenerator<Result> {
  const left = covariance(size);
  const a = new MlMatrix(toArrays(left));
  return compare({
    name: `${leading ? `${leading} leading` : 'All'} eigenvectors of ${size} × ${size}`,
    left,
    decomposition: leading ? 'leading' : 'eigen',
    ours: () => (leading ? leadingEigen(left, leading) : symmetricEigen(left)).values,
    mlMatrix: () =>
      MlMatrix.rowVector(
        new EigenvalueDecomposition(a, { assumeSymmetric: true }).realEigenvalues.reverse().slice(0, leading),
      ),
    calls,
  });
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
  solve() {
    const left = covariance(1000);
    const ones = new Float64Array(1000).fill(1);
    const [a, b] = [new MlMatrix(toArrays(left)), MlMatrix.columnVector(ones)];
    const work = {
      ours: () => solvePositiveDefinite(left, ones),
      mlMatrix: () => new CholeskyDecomposition(a).solve(b),
    };
    return compare({
      name: 'Cholesky solve, 1,000 unknowns',
      left,
      decomposition: 'solve',
      ...work,
      calls: 1,
      mlMatrixTarget: 8,
    });
  },
  async *eigen() {
    yield* compareEigen(19, 200);
    yield* compareEigen(64, 20);
    yield* compareEigen(429, 1, 8);
  },
} satisfies Record<string, Part>;
