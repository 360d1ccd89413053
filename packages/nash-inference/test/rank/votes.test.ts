import { nashRanking, rankVotes } from '@theoremkit/nash-inference';
import { expect, test } from 'vitest';
import { preferencesFrom, range } from '../oracles/games.js';

const rowsOf = (header, ...lines) =>
  lines.map((line) => Object.fromEntries(line.split(',').map((cell, i) => [header.split(',')[i], cell])));

test.each([
  ['names', rowsOf('first,second,winner', 'x,y,x', 'y,x,x', 'x,y,y', 'y,x,Tie')],
  ['sides', rowsOf('id,Model A,Model B,winner', '1,x,y,model_a', '2,y,x,model_b', '3,x,y,B', '4,y,x,tie (bothbad)')],
  ['the only three columns', rowsOf('result,p,q', 'p,x,y', 'q,y,x', 'second,x,y', 'draw,y,x')],
  ['the two beside a named winner', rowsOf('won,p,q', 'x,x,y', 'x,y,x', 'y,x,y', 'tie,y,x'), { winner: 'Won' }],
  ['the two beside a named side', rowsOf('p,q,won', 'x,y,x', 'y,x,x', 'x,y,y', 'y,x,tie'), { first: 'q' }],
  ['the only three beside the weights', rowsOf('n,p,q,won', '5,x,y,x', '3,x,y,y'), { weights: 'n' }],
  ['winners and losers', rowsOf('loser,winner', ...Array(5).fill('y,x'), ...Array(3).fill('x,y'))],
  ['codes', rowsOf('a,b,score', 'x,y,1.0', 'y,x,0', 'x,y,0', 'y,x,.5'), { firstWins: 1, secondWins: 0, tie: [0.5] }],
  ['weights', rowsOf('a,b,winner,n', 'x,y,x,5', 'x,y,y,3'), { weights: 'n' }],
  ['other spellings', rowsOf('a,b,winner', 'x,Y,X', 'y,x ,x', 'x,y,y', 'y,x,tie')],
])('votes as %s', (_, rows, options) => {
  expect(rankVotes(rows, options)).toMatchObject({
    candidates: ['x', 'y'],
    preferences: [
      [0.5, 0.625],
      [0.375, 0.5],
    ],
    probabilities: [1, 0],
    excludedRows: 0,
  });
});

test('candidates called a and b are names, unless some row cannot mean that', () => {
  expect(rankVotes(rowsOf('first,second,winner', 'b,a,a')).probabilities).toEqual([1, 0]);
  expect(rankVotes(rowsOf('first,second,winner', 'b,a,a', 'b,c,a')).probabilities).toEqual([0, 1, 0]);
  expect(() => rankVotes(rowsOf('first,second,winner', 'b,c,a', 'a,c,c'))).toThrow('Row 1 compares "b" with "c"');
});

test('`exactText` keeps spellings apart, and numbers stay numbers', () => {
  expect(rankVotes(rowsOf('a,b,winner', 'x,X,X'), { exactText: true }).ranking[0].candidate).toBe('X');
  expect(rankVotes([{ a: 2, b: 10, winner: '10' }]).ranking.map(({ candidate }) => candidate)).toEqual([10, 2]);
});

test('rows that say nothing are counted, and doubts are warnings', () => {
  const result = rankVotes(rowsOf('a,b,winner', 'x,y,x', 'y,z,y', 'x,,x', 'x,y,', 'z,z,z'));
  expect(result).toMatchObject({
    rows: 2,
    excludedRows: 3,
    uncomparedPairs: [['x', 'z']],
    worstCaseGap: expect.closeTo(0.5, 5),
  });
  expect(result.votes).toEqual([
    [0, 1, 0],
    [1, 0, 1],
    [0, 1, 0],
  ]);
  expect(result.warnings).toEqual(
    [/2 rows without/, /1 row with one candidate/, /Never compared.*1 of 3 pairs/, /few votes/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

test('a candidate that met nobody has no win rate', () => {
  const { ranking, preferences } = nashRanking(
    [
      [null, 1, null],
      [0, null, NaN],
      [null, NaN, 0.5],
    ],
    { candidates: ['x', 'y', 'z'] },
  );
  expect(ranking.map(({ candidate, winRate }) => [candidate, winRate])).toEqual([
    ['x', 1],
    ['z', null],
    ['y', 0],
  ]);
  expect(preferences[0]).toEqual([0.5, 1, null]);
});

test('a long chain gives a tier for each candidate', () => {
  const { ranking, cycles } = nashRanking(preferencesFrom(300, () => 0.6));
  expect([ranking.map(({ candidate, tier }) => candidate + tier), cycles]).toEqual([Array(300).fill(300), []]);
});

test.each([
  [() => rankVotes([]), /no rows/],
  [() => rankVotes(rowsOf('p,q,r,s', '1,2,3,4')), /Name their columns.*"p", "q"/],
  [() => rankVotes(rowsOf('a,b,c,winner', 'x,y,z,z'), { first: 'c' }), /Name their columns/],
  [() => rankVotes(rowsOf('a,b,winner', 'x,y,1')), /Row 1 compares "x" with "y", but its "winner" is "1"/],
  [() => rankVotes(rowsOf('a,b,winner', 'x,x,x')), /None of the 1 row/],
  [() => rankVotes(rowsOf('a,b,winner', 'x,y,1'), { firstWins: 1, tie: '1' }), /both `firstWins` and `tie`/],
  [() => rankVotes(range(1001).map((i) => ({ winner: i, loser: -1 - i }))), /2,002 candidates/],
  [
    () =>
      nashRanking([
        [0.5, 1],
        [null, 0.5],
      ]),
    /preferences\[1\]\[0\] must be a probability/,
  ],
  [() => nashRanking([[0.5]], { candidates: ['x', 'y'] }), /2 names for 1 row/],
])('refuses bad input %$', (call, message) => expect(call).toThrow(message));
