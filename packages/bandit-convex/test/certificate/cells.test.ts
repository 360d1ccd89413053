import { expect, test } from 'vitest';
import { mergeCells, settleBets, splitCells } from '../../src/certificate/cells.js';
import { problemFor, times } from '../support.js';

const cell = (from, to, evidence = 0) => ({ from, to, evidence });

test('a probe cuts its cell in two, and one at an edge or in a gap cuts nothing', () => {
  const { axis } = problemFor();
  const cells = [cell(0, 3, 1), cell(5, 8, 2)];
  expect(splitCells(cells, [1, 7], axis)).toEqual([cell(0, 1, 1), cell(1, 3, 1), cell(5, 7, 2), cell(7, 8, 2)]);
  expect(splitCells(cells, [0, 4, 8], axis)).toEqual(cells);
});

test('on a step, each probe becomes a cell of its own, at an edge too', () => {
  expect(splitCells([cell(0, 8, 1)], [0, 4, 8], problemFor({ step: 1 }).axis)).toEqual([
    cell(0, 0, 1),
    cell(1, 3, 1),
    cell(4, 4, 1),
    cell(5, 7, 1),
    cell(8, 8, 1),
  ]);
});

test.each([0, 6, 13])('of 15 cells, the most alike neighbours at %i are joined, with the lesser evidence', (at) => {
  const cells = times(15, (i) => cell(i, i + 1, i === at + 1 ? at - 0.5 : i));
  expect(mergeCells(cells)).toEqual(cells.toSpliced(at, 2, cell(at, at + 2, at - 0.5)));
});

test('a cell takes only the first bet that is open to it', () => {
  const cells = [cell(0, 2), cell(2, 4), cell(4, 6), cell(6, 8)];
  const bet = (worse, better, stake) => ({ worse, better, stake, unit: 1 });
  const bets = [bet(2, 1, 0.5), bet(0, 1, 0.25), bet(1, 2, 0.125), bet(1, 2, 0.75)];
  settleBets(cells, bets, [2, 4, 6], [1, 0, 1], { kind: 'ordered' });
  expect(cells.map(({ evidence }) => evidence)).toEqual([0.25, -0.125, 0, 0.5].map(Math.log1p));
});

test('a bet that is open to all cells settles each once', () => {
  const cells = [cell(0, 1), cell(1, 2)];
  settleBets(cells, [{ worse: 0, better: 1, stake: 0.5, unit: 1 }], [2, 3], [1, 0], { kind: 'ordered' });
  expect(cells.map(({ evidence }) => evidence)).toEqual([Math.log1p(0.5), Math.log1p(0.5)]);
});
