import fc from 'fast-check';
import { cases } from 'test/support/cases.js';
import { expect, test, vi } from 'vitest';
import * as decompose from '../../src/decompose.js';
import * as withWasm from '../../src/index.js';
import { fallbackKernels } from '../../src/kernels/fallback.js';
import { kernels } from '../../src/kernels/workspace.js';
import { noise, size, tabulate } from '../support/matrices.js';

const isNative = (kernel) => String(kernel).includes('[native code]');

function everyProduct(core, rows, depth, columns) {
  const [a, b] = [noise(rows, depth, 1), noise(depth, columns, 2)];
  const [x, y] = noise(2, rows * depth, 3);
  const results = [
    Float64Array.of(core.dot(x, y)),
    core.axpy(0.3, x, y),
    core.multiplyVector(a, x.slice(0, depth)),
    core.transposeMultiplyVector(a, y.slice(0, rows)),
    core.multiply(a, b).values,
    core.gram(b).values,
  ];
  return results.map(({ buffer }) => Buffer.from(buffer));
}

test('every WebAssembly kernel has a fallback', () => {
  const exported = Object.keys(kernels()).filter((name) => typeof kernels()[name] === 'function');
  expect(exported.sort()).toEqual(Object.keys(fallbackKernels(new ArrayBuffer(0))).sort());
});

test('without WebAssembly, every product is the same to the bit', async () => {
  expect(isNative(kernels().dot)).toBe(true);
  vi.resetModules();
  const withFallback = await import('../../src/index.js');
  const workspace = await import('../../src/kernels/workspace.js');
  vi.stubGlobal('WebAssembly', undefined);
  expect(isNative(workspace.kernels().dot)).toBe(false);

  const agree = (...shape) => {
    const wanted = everyProduct(withWasm, ...shape);
    expect(everyProduct(withFallback, ...shape).map((bytes, i) => bytes.equals(wanted[i]))).not.toContain(false);
  };
  fc.assert(fc.property(size(50), size(50), size(30), agree), {
    ...cases(0.3),
    examples: [
      [258, 259, 261],
      [3, 4101, 2],
    ],
  });
});

test('without WebAssembly, every decomposition is the same to the bit', async () => {
  const grams = [1, 2, 3, 8, 19, 64, 131].map((side) => withWasm.gram(noise(side + 2, side, side)));
  const lowRank = [() => 1, (i, j) => (i + j) % 2].map((entryAt) => tabulate(40, 40, entryAt));
  const all = ({ cholesky, leadingEigen, symmetricEigen }) => [
    grams.map(cholesky),
    [...grams, ...lowRank].flatMap((matrix) => [symmetricEigen(matrix), leadingEigen(matrix, 1)]),
  ];
  vi.unstubAllGlobals();
  const wanted = all(decompose);
  vi.resetModules();
  const withFallback = await import('../../src/decompose.js');
  vi.stubGlobal('WebAssembly', undefined);
  expect(all(withFallback)).toEqual(wanted);
});
