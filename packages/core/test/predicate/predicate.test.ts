import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coverage, range, rowTest, simplify } from '../../src/predicate/predicate.js';
import { inferColumn } from '../../src/table/infer-column.js';
import { allHold, among, anyPredicatesWithCells, inRanges, verdicts } from '../support/predicates.js';

test('a range includes its lower end but not its upper, and an open end includes infinity', () => {
  const predicate = inRanges([{ below: 0 }, { from: 1, below: 2 }, { from: 5 }]);
  const cells = [-Infinity, -1, 0, 1, 2, 5, Infinity, null];
  expect(cells.filter((_, row) => verdicts(predicate, cells)[row])).toEqual([-Infinity, -1, 1, 5, Infinity]);
  expect(verdicts(inRanges([], { missing: true }), [1, null])).toEqual([false, true]);
});

test('categories match by type and value, and negating leaves the missing alone', () => {
  const cells = [1, '1', null];
  expect(verdicts(among([1]), cells)).toEqual([true, false, false]);
  expect(verdicts(among([1], { negated: true }), cells)).toEqual([false, true, false]);
  expect(verdicts(among([1], { missing: true }), cells)).toEqual([true, false, true]);
});

test('simplify gives one predicate that holds just where all of them do', () => {
  fc.assert(
    fc.property(anyPredicatesWithCells, ({ predicates, cells }) => {
      expect(simplify(predicates).map((merged) => verdicts(merged, cells))).toEqual([allHold(predicates, cells)]);
    }),
  );
});

test('simplify keeps columns apart, in order of first mention', () => {
  const predicates = [inRanges([{ from: 30 }]), among(['cook']), inRanges([{ below: 45 }])];
  expect(simplify(predicates)).toStrictEqual([inRanges([{ from: 30, below: 45 }]), among(['cook'])]);
});

test('mixing kinds on one column is an error', () => {
  expect(() => rowTest(among(['cook']), inferColumn('job', [1]))).toThrow('cannot test a numeric column');
  expect(() => simplify([among([]), inRanges([], { column: 'job' })])).toThrow('cannot be both');
});

test('coverage tells all from none and some', () => {
  expect([inRanges([range(-Infinity, Infinity)]), among([], { negated: true })].map(coverage)).toEqual(['all', 'all']);
  expect([inRanges([]), among([])].map(coverage)).toEqual(['none', 'none']);
  expect([inRanges([{ from: 0 }]), among([0])].map(coverage)).toEqual(['some', 'some']);
});
