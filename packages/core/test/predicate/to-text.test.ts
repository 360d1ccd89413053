import { expect, test } from 'vitest';
import { conjunctionToText, labelToText, predicateToText } from '../../src/predicate/to-text.js';
import { among, inRanges } from '../support/predicates.js';

test.each([
  ['30 ≤ age < 45 or missing', inRanges([{ from: 30, below: 45 }], { missing: true })],
  ['age < 0.30000000000000004 or age ≥ 1', inRanges([{ below: 0.1 + 0.2 }, { from: 1 }])],
  ['age ≥ 1970-01-02', inRanges([{ from: 86_400_000 }], { kind: 'date' })],
  ['age < 1970-01-01 00:00:00.001', inRanges([{ below: 0.5 }], { kind: 'date' })],
  ['age is not missing', inRanges([{}])],
  ['age is anything', inRanges([{}], { missing: true })],
  ['job is missing', among([], { missing: true })],
  ['job in {}', among([])],
  ['job ≠ cook', among(['cook'], { negated: true })],
  ['job not in {cook, nurse}', among(['cook', 'nurse'], { negated: true })],
  ['\\u001b[2J = a\\u000ab', among(['a\nb'], { column: '\u001b[2J' })],
])('%s', (wanted, predicate) => expect(predicateToText(predicate)).toBe(wanted));

test('a conjunction brackets alternatives only next to other terms', () => {
  const young = inRanges([{ below: 30 }], { missing: true });
  expect(conjunctionToText([young])).toBe('age < 30 or missing');
  expect(conjunctionToText([young, among(['cook'])])).toBe('(age < 30 or missing) and job = cook');
});

test('text is quoted just where it could be misread', () => {
  for (const label of ['1', 'true', 'missing', ' a', 'a, b', 'a or b']) expect(labelToText(label)).toBe(`"${label}"`);
  expect([1, true, 'New York', '>50K'].map(labelToText)).toEqual(['1', 'true', 'New York', '>50K']);
});
