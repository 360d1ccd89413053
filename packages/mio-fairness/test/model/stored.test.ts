import { expect, test } from 'vitest';
import { LinearModel, RuleSet } from '../../src/index.js';
import linear from '../fixtures/linear-model-v1.json' with { type: 'json' };
import rules from '../fixtures/rule-set-v1.json' with { type: 'json' };

const ROWS = { job: ['pilot', 'cook', null, 'nurse'], age: [null, 18, 40, 30] };

test('a rule set of version 1 opens whole, and does as it prints', () => {
  const model = RuleSet.fromJSON(rules);
  expect(model.toJSON()).toEqual(rules);
  expect(String(model)).toBe('hired: yes if\n     job ≠ cook and (age ≥ 30 or missing)\n  or age < 20\notherwise no');
  expect([model.predict(ROWS), model.firstRules(ROWS)]).toEqual([
    ['yes', 'yes', 'no', 'yes'],
    [0, 1, null, 0],
  ]);
  expect(model.predict([])).toEqual([]);
  expect(() => model.rules.pop()).toThrow(TypeError);
});

test('a linear model of version 1 opens whole, and does as it prints', () => {
  const model = LinearModel.fromJSON(JSON.stringify(linear));
  expect(model.toJSON()).toEqual(linear);
  expect(String(model)).toBe(
    'hired: 1 if the points add up to at least 8, otherwise 0\n   -3  job = cook or missing\n  +10  age ≥ 30',
  );
  expect([model.predict(ROWS), model.scores(ROWS)]).toEqual([
    [0, 0, 0, 1],
    [0, -3, 7, 10],
  ]);
});

test.each([
  [RuleSet, { ...rules, version: 2 }, 'Upgrade theoremkit'],
  [RuleSet, linear, 'Expected the format "theoremkit/rule-set"'],
  [RuleSet, { ...rules, classes: ['no'] }, 'classes must be two labels'],
  [RuleSet, { ...rules, rules: [7] }, 'rules[0] must be a list'],
  [RuleSet, { ...rules, features: [] }, 'rules[0][0] must be a test of one of the features'],
  [LinearModel, { ...linear, threshold: '0; DROP TABLE t' }, 'threshold must be a whole number'],
  [LinearModel, { ...linear, items: [{ ...linear.items[0], points: 0.5 }] }, 'items[0].points must be a whole number'],
])('damage is named: %#', (Model, stored, message) => {
  expect(() => Model.fromJSON(stored)).toThrow(message);
});
