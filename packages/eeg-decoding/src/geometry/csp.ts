// Common spatial patterns (Koles 1990): the mixes of channels whose power differs most between two classes.

import { type Matrix, multiply, toArrays, toMatrix, transpose } from '@theoremkit/core';
import { symmetricEigen } from '@theoremkit/core/internal/numeric';
import { arithmeticMean, congruence, inverseRoot, type Packed, unpack } from './symmetric.js';

/** The solutions of A·w = λ(A + B)·w with wᵀ(A + B)w = 1, as rows, largest λ first. */
export function spatialPatterns(a: Packed, b: Packed): { values: Float64Array; filters: number[][] } {
  const whitening = inverseRoot(unpack(Float64Array.from(a, (value, i) => value + b[i])));
  const { values, vectors } = symmetricEigen(congruence(whitening)(a));
  return { values, filters: toArrays(multiply(transpose(vectors), whitening)) };
}

/** `perEnd` filters from each end, as rows. Of more than two classes, each is set against the rest. */
export function cspFilters(classMeans: readonly Packed[], perEnd: number): Matrix {
  const contrasted = classMeans.length === 2 ? classMeans.slice(0, 1) : classMeans;
  return toMatrix(
    contrasted.flatMap((own, c) => {
      const { filters } = spatialPatterns(own, arithmeticMean(classMeans.toSpliced(c, 1)));
      return filters.filter((_, i) => i < perEnd || i >= filters.length - perEnd);
    }),
  );
}
