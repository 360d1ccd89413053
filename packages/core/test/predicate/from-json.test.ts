import fc from 'fast-check';
import { expect, test } from 'vitest';
import { predicateFromJson } from '../../src/predicate/from-json.js';
import { simplify } from '../../src/predicate/predicate.js';
import { among, anyPredicatesWithCells, inRanges } from '../support/predicates.js';
import { expectRefusal } from '../support/refusal.js';

test('a predicate survives JSON, also once simplified', () => {
  fc.assert(
    fc.property(anyPredicatesWithCells, ({ predicates }) => {
      for (const predicate of [...predicates, ...simplify(predicates)]) {
        expect(predicateFromJson(JSON.parse(JSON.stringify(predicate)), 'when')).toStrictEqual(predicate);
      }
    }),
  );
});

test.each([
  [null, 'when must be a predicate'],
  [among([], { column: 1 }), 'when.column must be'],
  [among([], { missing: 0 }), 'when.missing must be'],
  [among([], { kind: 'text' }), 'when.kind must be'],
  [among([], { negated: undefined }), 'when.negated must be'],
  ...[['a', 'a'], [''], [null], 'a'].map((values) => [among(values), 'when.values must be a list of distinct labels']),
  [inRanges({}), 'when.ranges must be a list'],
  [inRanges([{ from: '1' }]), 'when.ranges[0] must be a range'],
  [inRanges([{ from: 1e16 }], { kind: 'date' }), 'when.ranges[0] must be a range'],
  [inRanges([{ from: 1, below: 1 }]), 'ascending and disjoint'],
  [inRanges([{ below: 2 }, { from: 1 }]), 'ascending and disjoint'],
])('%j is refused', (stored, message) =>
  expectRefusal(() => predicateFromJson(stored, 'when'), 'INVALID_FORMAT', message),
);
