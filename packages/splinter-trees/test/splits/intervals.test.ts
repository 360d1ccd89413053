import { expect, test } from 'vitest';
import { fitTree } from '../../src/index.js';
import { proposals } from '../internals.js';

const range = (count) => Array.from({ length: count }, (_, i) => i);
const sizesOf = ({ children }) => children.map((counts) => counts.reduce((a, b) => a + b));

function bestSizes(rows, criterion, maxBranches) {
  const limits = { maxDepth: 1, maxBranches, minLeaf: 1, alpha: 0, gamma: 0 };
  return sizesOf(
    proposals({ kinds: ['ordered'], rows }, limits, criterion, 1).find(
      ({ children }) => children.length === maxBranches,
    ),
  );
}

// With a class for each row, all splits into as many children tie.
const DISTINCT = range(12).map((i) => ({ x: [i], y: i, w: 1 }));

test.each([2, 3, 4])('a tie in Gini goes to %i even children, and one in errors to the lowest cuts', (arity) => {
  expect(bestSizes(DISTINCT, 'gini', arity)).toEqual(Array(arity).fill(12 / arity));
  expect(bestSizes(DISTINCT, 'error', arity)).toEqual([...Array(arity - 1).fill(1), 13 - arity]);
});

test('of two splits that are equally uneven, the lower cut is taken', () => {
  expect(bestSizes(DISTINCT.slice(0, 5), 'gini', 2)).toEqual([2, 3]);
});

test('missing values can be the one child more than there are values', () => {
  const rows = [0, 1, null].map((x, y) => ({ x: [x], y, w: 1 }));
  expect(bestSizes(rows, 'error', 3)).toEqual([1, 1, 1]);
});

test.each([0, 1, 2])('missing values can join the lowest value alone, or child %i', (y) => {
  const rows = [...range(3).map((x) => ({ x: [x], y: x, w: 2 })), { x: [null], y, w: 1 }];
  expect(bestSizes(rows, 'error', 3)).toEqual(range(3).map((child) => (child === y ? 3 : 2)));
});

test.each([[[]], [['x']]])(
  'the most bins, with many classes and branches, fit side by side (categories: %j)',
  (categorical) => {
    const classCount = categorical.length > 0 ? 2 : 8;
    const classOf = (x) => Math.floor((x * classCount) / 254);
    const rows = [...range(254).map((x) => ({ x, y: classOf(x) })), { x: null, y: 1 }];
    const options = { maxDepth: 1, maxBranches: 8, maxBins: 255, minLeaf: 1, leafPenalty: 1e-4, categorical };
    expect(fitTree(rows, { target: 'y', ...options }).stats).toMatchObject({ errors: 0, leaves: classCount });
  },
);
