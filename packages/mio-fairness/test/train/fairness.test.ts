import fc from 'fast-check';
import { cases } from 'test-support/cases.js';
import { expect, test } from 'vitest';
import { Fairness } from '../../src/train/fairness.js';
import { featuresOf } from '../../src/train/task.js';
import { problemOf } from '../internals.js';
import { conjunctions, rankSubgroups, signedValue, total, view } from '../oracles/enumeration.js';
import { decisions, gammas, measures } from '../oracles/problems.js';

const DIGITS = 9;
const tables = fc.noBias(fc.integer({ min: 0, max: 255 }));
const near = (values) => values.map((value) => expect.closeTo(value, DIGITS));

/** Checks a limit on three bits, with some models as truth tables. */
function forLimits(check) {
  const examples = decisions({ mostColumns: 2, mostRows: 20, features: 3 });
  const models = fc.array(tables, { minLength: 4, maxLength: 4 });
  const property = fc.property(examples, measures, gammas, models, ({ rows, columns }, measure, small, all) => {
    const options = { ...columns, measure, gamma: measure === 'msd' ? 4 * small : small / 2 };
    const problem = problemOf(rows, 3, options);
    const decide = (table) => ({
      decided: rows.map((row) => ({ ...row, h: (table >> (row.x0 + 2 * row.x1 + 4 * row.x2)) & 1 })),
      selection: Uint8Array.from(
        problem.costs,
        (_, p) => (table >> featuresOf(problem.patterns, p).reduce((input, bit) => input + 2 ** bit, 0)) & 1,
      ),
    });
    check(new Fairness(problem, options.gamma), all.map(decide), { rows, options });
  });
  fc.assert(property, cases(0.3));
}

test('the worst subgroup on each side is reported, worst first, and watched once', () => {
  forLimits((fairness, models, { options }) => {
    for (const { decided, selection } of models) {
      const over = rankSubgroups(decided, options).filter(({ value }) => value > options.gamma);
      const worst = over.filter(({ signed }, i) => over.findIndex((other) => other.signed * signed > 0) === i);
      const yes = fairness.yesByCell(selection);
      const rate = fairness.rateOf(yes);
      expect(fairness.allows(yes)).toBe(over.length === 0);
      const violated = fairness.violated(yes);
      expect(
        violated.map((k) => Math.abs(fairness.deviation(fairness.watched[k], yes, rate)) / fairness.allowance(rate)),
      ).toEqual(near(worst.map(({ value }) => value / options.gamma)));
      expect(fairness.violated(yes)).toEqual(violated);
    }
  });
});

test('a model exactly at the limit is allowed, also when its worst subgroup is the one looked at first', () => {
  forLimits(({ problem }, [{ decided, selection }], { options }) => {
    const fairness = new Fairness(problem, (rankSubgroups(decided, options)[0]?.value ?? 0) + 1e-12);
    fairness.watchHeavy(100);
    for (const _ of [...fairness.watched]) {
      expect(fairness.allows(fairness.yesByCell(selection))).toBe(true);
      fairness.watched.shift();
    }
  });
});

test('the pressure on the patterns adds up to the priced deviations and rate', () => {
  forLimits((fairness, models) => {
    for (const { selection } of models) fairness.violated(fairness.yesByCell(selection));
    const prices = fairness.watched.map((_, k) => [2, 0, -3][k % 3]);
    const pressure = fairness.pressure(prices, 0.7);
    for (const { selection } of models) {
      const yes = new Float64Array(fairness.problem.cellSizes.length);
      for (const [p, isChosen] of selection.entries()) if (isChosen) fairness.addPattern(yes, p);
      expect([...yes]).toEqual(near([...fairness.yesByCell(selection)]));
      const rate = fairness.rateOf(yes);
      expect(pressure.reduce((sum, push, p) => sum + push * selection[p], 0)).toBeCloseTo(
        prices.reduce((sum, price, k) => sum + price * fairness.deviation(fairness.watched[k], yes, rate), 0.7 * rate),
        DIGITS,
      );
      expect(fairness.allowanceSlope(rate)).toBeCloseTo(
        (fairness.allowance(rate + 0.1) - fairness.allowance(rate - 0.1)) / 0.2,
        DIGITS,
      );
    }
  });
});

test('of the largest subgroups, those are watched that some decisions would put over the limit', () => {
  forLimits((fairness, _, { rows, options }) => {
    const looked = view(rows, options.measure).looked.filter(({ w }) => w > 0);
    const largest = conjunctions(looked, options)
      .filter(({ inside }) => looked.some(inside) && !looked.every(inside))
      .sort((a, b) => total(looked, b.inside) - total(looked, a.inside))
      .slice(0, 8);
    // The worst that can happen to a subgroup is that it alone gets a yes.
    const atRisk = largest.filter(({ inside }) => {
      const decided = rows.map((row) => ({ ...row, h: Number(inside(row)) }));
      return Math.abs(signedValue(decided, ({ h }) => h, options.measure)) > options.gamma;
    });
    fairness.watchHeavy(8);
    expect(fairness.watched.map(({ share }) => share)).toEqual(
      near(atRisk.map(({ inside }) => total(looked, inside) / total(looked))),
    );
  });
});
