import fc from 'fast-check';
import { CUTS } from './enumeration.js';

const bit = fc.integer({ min: 0, max: 1 });
export const measures = fc.constantFrom('msd', 'spsf', 'fpsf', 'fnsf');

const WEIGHTS = {
  none: fc.constant(1),
  whole: fc.integer({ min: 0, max: 4 }),
  // Large enough for a few rows to make a sizeable group, or a finding.
  heavy: fc.integer({ min: 0, max: 40 }),
  fractional: fc.integer({ min: 1, max: 30 }).map((k) => k / 7),
};

/** One row of each kind makes every measure defined. */
function withEveryKind(rows) {
  return rows.map((row, i) => (i < 4 ? { ...row, y: i >> 1, h: i & 1, w: row.w || 1 } : row));
}

/** Rows with `columns` protected values each, of which `a1` is a number to be binned, and the options that name them. */
export function decisions({
  mostColumns = 4,
  mostRows = 40,
  weights = ['none', 'whole', 'fractional'],
  features = 0,
} = {}) {
  return fc.tuple(fc.integer({ min: 1, max: mostColumns }), fc.constantFrom(...weights)).chain(([count, weighting]) => {
    const names = Array.from({ length: count }, (_, j) => `a${j}`);
    const valuesOf = (name) => (name === 'a1' ? fc.constantFrom(0, 1, 2, 3, null) : fc.constantFrom('p', 'q', null));
    const row = fc.record({
      ...Object.fromEntries(names.map((name) => [name, valuesOf(name)])),
      ...Object.fromEntries(Array.from({ length: features }, (_, j) => [`x${j}`, bit])),
      y: bit,
      h: bit,
      w: WEIGHTS[weighting],
    });
    return fc
      .array(fc.noBias(row), { minLength: 4, maxLength: mostRows, size: 'max' })
      .filter((rows) => count < 2 || rows.some(({ a1 }) => a1 !== null))
      .map((rows) => ({
        rows: withEveryKind(rows.map((own) => ({ ...own }))),
        columns: { protected: names, weights: 'w', cuts: count > 1 ? { a1: CUTS } : undefined },
      }));
  });
}

export const AUDITED = { outcome: 'h', truth: 'y', permutations: 0 };

export const shapes = fc.record(
  {
    negations: fc.boolean(),
    ranges: fc.boolean(),
    maxSubgroupLength: fc.integer({ min: 1, max: 3 }),
    // Never the size of a subgroup, which rounding could put on either side.
    minSize: fc.integer({ min: 0, max: 12 }).map((size) => size + 0.01),
  },
  { requiredKeys: [] },
);

/** Irrational, so that no value is within rounding of it. */
export const gammas = fc.integer({ min: 1, max: 100 }).map((k) => (k * Math.SQRT2) / 1000);
