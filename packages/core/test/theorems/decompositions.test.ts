import fc from 'fast-check';
import { CholeskyDecomposition, EigenvalueDecomposition, Matrix as MlMatrix } from 'ml-matrix';
import { theorem } from 'test/support/theorem.js';
import { expect } from 'vitest';
import { cholesky, inverse, leadingEigen, solvePositiveDefinite, symmetricEigen } from '../../src/decompose.js';
import { toArrays } from '../../src/index.js';
import {
  column,
  determinant,
  diagonal,
  distance,
  fractions,
  identity,
  inverted,
  isPositiveDefinite,
  isWithin,
  norm,
  product,
  sizes,
  transposed,
} from '../oracles/exact.js';
import { largestDifference, loopProduct, loopTranspose } from '../oracles/loops.js';
import { matrixOf, noise, real, size, tabulate, vectorOf, whole } from '../support/matrices.js';
import { expectRefusal } from '../support/refusal.js';

const source = 'textbook';
const ROUNDING = 128 * Number.EPSILON; // ample for matrices of at most 7 rows

// A product through a narrow middle has low rank, and no pivot of exactly zero to give that away. With such small
// whole numbers, a matrix of full rank is never within rounding of a singular one.
const ofAnyRank = (rows, columns) =>
  fc.oneof(
    matrixOf(whole(9), rows, columns),
    size(columns)
      .chain((rank) => fc.tuple(matrixOf(whole(4), rows, rank), matrixOf(whole(4), rank, columns)))
      .map(([a, b]) => loopProduct(a, b)),
  );
const squares = size(6).chain((n) => ofAnyRank(n, n));
const talls = fc.tuple(size(4), fc.nat(3)).chain(([n, extra]) => ofAnyRank(n + extra, n));
const withRightSide = (matrices) => matrices.chain((a) => fc.tuple(fc.constant(a), vectorOf(real, a.length)));

/** Gram matrices with the diagonal moved a little: definite, semidefinite and indefinite ones. */
const symmetrics = fc.tuple(talls, fc.constantFrom(0, 0, 1, -1, -20)).map(([a, shift]) => {
  const gram = loopProduct(transposed(a), a);
  return tabulate(gram.length, gram.length, (i, j) => gram[i][j] + (i === j ? shift : 0));
});

const isSingular = (a) => determinant(a).equals(0);
const condition = (a) => norm(a) * norm(inverted(a));

function expectNear(found, wanted, amplification) {
  expect(distance(fractions(found), wanted)).toBeLessThanOrEqual(ROUNDING * amplification * norm(wanted));
}

function expectOrthonormalColumns(q, count) {
  expect(distance(product(transposed(q), q), identity(count))).toBeLessThan(ROUNDING);
}

const expectDescending = (values) => expect(values).toEqual(values.toSorted((a, b) => b - a));

theorem(
  { claim: 'inverse refuses a whole-number matrix if it is singular, and otherwise errs by O(κ·ε)', source },
  [squares],
  (matrix) => {
    const a = fractions(matrix);
    if (isSingular(a)) {
      expectRefusal(() => inverse(matrix), 'SINGULAR_MATRIX', 'singular');
    } else {
      expectNear(toArrays(inverse(matrix)), inverted(a), condition(a));
    }
  },
);

theorem(
  { claim: "cholesky succeeds just when Sylvester's criterion holds, and then |L·Lᵀ − A| ≤ O(ε)·|L||L|ᵀ", source },
  [symmetrics],
  (matrix) => {
    const a = fractions(matrix);
    if (!isPositiveDefinite(a)) {
      expectRefusal(() => cholesky(matrix), 'NOT_POSITIVE_DEFINITE', 'not positive definite');
      return;
    }
    const factor = toArrays(cholesky(matrix));
    expect(factor.every((row, i) => row[i] > 0 && row.slice(i + 1).every((value) => value === 0))).toBe(true);
    const l = fractions(factor);
    expect(isWithin(product(l, transposed(l)), a, ROUNDING, product(sizes(l), transposed(sizes(l))))).toBe(true);
  },
);

theorem(
  { claim: 'solvePositiveDefinite refuses a matrix that is not, and otherwise errs by O(κ·ε)', source },
  [withRightSide(symmetrics)],
  ([matrix, vector]) => {
    const a = fractions(matrix);
    const work = () => solvePositiveDefinite(matrix, vector);
    if (isPositiveDefinite(a))
      expectNear(column(work()), product(inverted(a), fractions(column(vector))), condition(a));
    else expectRefusal(work, 'NOT_POSITIVE_DEFINITE', 'not positive definite');
  },
);

theorem(
  {
    claim: 'spectral theorem: symmetricEigen gives orthonormal V and descending λ with V·diag(λ)·Vᵀ = A',
    source,
    runs: 0.5,
  },
  [symmetrics],
  (matrix) => {
    const { values, vectors } = symmetricEigen(matrix);
    const [a, v] = [fractions(matrix), fractions(toArrays(vectors))];
    expectDescending(values);
    expectOrthonormalColumns(v, matrix.length);
    expect(distance(product(v, diagonal(values), transposed(v)), a)).toBeLessThanOrEqual(ROUNDING * norm(a));
  },
);

/** Copies of one random block along the diagonal, so that each eigenvalue occurs that many times, with the rows interleaved. */
const withRepeats = fc.tuple(size(14), size(3), fc.nat()).map(([side, copies, seed]) => {
  const block = noise(side, side, seed);
  return tabulate(side * copies, side * copies, (i, j) => {
    const [a, b] = [Math.floor(i / copies), Math.floor(j / copies)];
    return i % copies === j % copies ? block[a][b] + block[b][a] : 0;
  });
});

theorem(
  {
    claim: "leadingEigen gives ml-matrix's largest values, repeats included, with orthonormal V and A·V = V·diag(λ)",
    source,
    runs: 0.5,
  },
  [withRepeats, fc.nat()],
  (matrix, pick) => {
    const count = 1 + (pick % matrix.length);
    const { values, vectors } = leadingEigen(matrix, count);
    const wanted = new EigenvalueDecomposition(matrix).realEigenvalues.toSorted((a, b) => b - a).slice(0, count);
    const v = toArrays(vectors);
    const stretched = v.map((row) => row.map((entry, j) => entry * wanted[j]));
    const unit = tabulate(count, count, (i, j) => Number(i === j));
    expect(largestDifference([...values], wanted)).toBeLessThan(1e-12);
    expect(largestDifference(loopProduct(matrix, v), stretched)).toBeLessThan(1e-12);
    expect(largestDifference(loopProduct(loopTranspose(v), v), unit)).toBeLessThan(1e-12);
  },
);

/** L·Lᵀ for a lower triangular L of small whole numbers, which floating point holds exactly, as it does every step back to L. */
function withWholeFactor(side, seed) {
  const random = noise(side, side, seed);
  const lower = tabulate(side, side, (i, j) => (i === j ? 64 : Number(j < i) * Math.round(4 * random[i][j]) + 0));
  return { lower, matrix: loopProduct(lower, loopTranspose(lower)) };
}

// The sizes that end just past a panel of 48 rows, and past a block of 256 in both directions.
const acrossBlocks = fc.oneof({ arbitrary: size(110), weight: 4 }, fc.constantFrom(48, 49, 97, 257, 305));

theorem(
  {
    claim: "the blocked Cholesky recovers a whole-number factor exactly, and agrees with ml-matrix's on real ones",
    source,
    runs: 0.1,
  },
  [acrossBlocks, fc.nat()],
  (side, seed) => {
    const { lower, matrix } = withWholeFactor(side, seed);
    expect(largestDifference(toArrays(cholesky(matrix)), lower)).toBe(0);

    const rounded = matrix.map((row, i) => row.map((entry, j) => entry / 7 + Math.sin(i + j)));
    const [vector] = noise(1, side, seed);
    const theirs = new CholeskyDecomposition(rounded);
    expect(largestDifference(toArrays(cholesky(rounded)), theirs.lowerTriangularMatrix.to2DArray())).toBeLessThan(
      1e-12,
    );
    const solution = theirs.solve(MlMatrix.columnVector(vector)).getColumn(0);
    expect(largestDifference([...solvePositiveDefinite(rounded, vector)], solution)).toBeLessThan(1e-14);
  },
);
