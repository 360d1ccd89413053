import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearestName } from '../src/nearest-name.js';

const NAMES = ['maxDepth', 'minLeaf', 'timeLimitMs', 'seed', 'target', 'id'];

test.each([
  ['MAXDEPTH', 'maxDepth'],
  ['max_depth', 'maxDepth'],
  ['depth', 'maxDepth'],
  ['timeLimit', 'timeLimitMs'],
  ['traget', 'target'],
  ['colour', undefined],
  ['xy', undefined],
  ['', undefined],
])('%j suggests %s', (typed, wanted) => expect(nearestName(typed, NAMES)).toBe(wanted));

test('the nearer of two close names wins, in either order', () => {
  expect(nearestName('weigth', ['height', 'weigh'])).toBe('weigh');
  expect(nearestName('weigth', ['weigh', 'height'])).toBe('weigh');
});

test('one slip of the finger still finds the name', () => {
  const slips = [fc.constantFrom(...NAMES.slice(0, -1)), fc.nat(10), fc.constantFrom('', 'q'), fc.nat(1)];
  fc.assert(
    fc.property(...slips, (name, at, inserted, removed) => {
      expect(nearestName(name.slice(0, at) + inserted + name.slice(at + removed), NAMES)).toBe(name);
    }),
  );
});
