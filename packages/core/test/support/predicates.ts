import fc from 'fast-check';
import { range, rowTest } from '../../src/predicate/predicate.js';
import { asCategorical, asOrdered } from '../../src/table/column.js';
import { inferColumn } from '../../src/table/infer-column.js';

const AWKWARD = [
  "O'Brien",
  '"',
  '\\',
  "'); --",
  '" OR 1 --',
  '</script>',
  '<!--',
  '`$&`',
  '\n',
  '\u2028',
  ' ',
  'null',
  'NULL',
  '__proto__',
  'constructor',
  '1',
  'é😀',
];
const text = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ minLength: 1 }));
const blank = fc.constantFrom(null, undefined, NaN, '');
const number = fc.oneof(fc.integer({ min: -9, max: 9 }), fc.constantFrom(0.1 + 0.2, 0.3, -1 / 3, 1e21, 1e-7, 2 ** 53));
const time = fc
  .tuple(fc.integer({ min: -1, max: 1 }), fc.constantFrom(0, 1, 1000, 34_200_000))
  .map(([day, rest]) => day * 86_400_000 + rest);

function rangesOver(bound) {
  return fc.uniqueArray(fc.oneof(bound, fc.constantFrom(-Infinity, Infinity)), { maxLength: 6 }).map((ends) => {
    const sorted = ends.toSorted((a, b) => a - b);
    return sorted.flatMap((end, i) => (i % 2 === 1 ? [range(sorted[i - 1], end)] : []));
  });
}

function ordered(kind, bound, cell) {
  return { fields: { kind: fc.constant(kind), ranges: rangesOver(bound) }, cell: fc.oneof(cell, blank) };
}

function categorical(label) {
  const values = fc.uniqueArray(label, { maxLength: 3 });
  return { fields: { kind: fc.constant('categorical'), values, negated: fc.boolean() }, cell: fc.oneof(label, blank) };
}

/** Columns of one type each, as a database holds them. */
export const TYPED_COLUMNS = [
  ordered('numeric', number, fc.oneof(number, fc.constantFrom(-Infinity, Infinity))),
  // A threshold midway between two dates can fall on half a millisecond.
  ordered(
    'date',
    fc.oneof(
      time,
      time.map((bound) => bound + 0.5),
    ),
    time.map((value) => new Date(value)),
  ),
  ...[text, number, fc.boolean()].map(categorical),
];

export const MIXED_COLUMN = categorical(fc.constantFrom(1, '1', 0, false, 'false', true));

/** A few predicates on one column with an awkward name, and cells that include every label they list. */
export function predicatesWithCells({ fields, cell }) {
  return text
    .chain((name) => {
      const predicate = fc.record(
        { column: fc.constant(name), missing: fc.boolean(), ...fields },
        { noNullPrototype: true },
      );
      return fc.tuple(fc.array(predicate, { minLength: 1, maxLength: 3 }), fc.array(cell, { minLength: 6 }));
    })
    .map(([predicates, cells]) => ({
      predicates,
      cells: [...cells, ...predicates.flatMap(({ values = [] }) => values)],
    }));
}

export const anyPredicatesWithCells = fc.oneof(...[...TYPED_COLUMNS, MIXED_COLUMN].map(predicatesWithCells));

/** What `rowTest` says of each cell. */
export function verdicts(predicate, cells) {
  const column = inferColumn(predicate.column, cells);
  const holds = rowTest(
    predicate,
    predicate.kind === 'categorical' ? asCategorical(column) : asOrdered(column, predicate.kind),
  );
  return cells.map((_, row) => holds(row));
}

export const allHold = (predicates, cells) => cells.map((cell) => predicates.every((one) => verdicts(one, [cell])[0]));

export const inRanges = (ranges, fields = {}) => ({
  column: 'age',
  kind: 'numeric',
  ranges,
  missing: false,
  ...fields,
});
export const among = (values, fields = {}) => ({
  column: 'job',
  kind: 'categorical',
  values,
  negated: false,
  missing: false,
  ...fields,
});
