import { createRandom, type Random } from '@theoremkit/core';

function mirrored(size: number, chance: (i: number, j: number) => number): number[][] {
  const matrix = Array.from({ length: size }, () => new Array<number>(size).fill(0.5));
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      matrix[i][j] = chance(i, j);
      matrix[j][i] = 1 - matrix[i][j];
    }
  }
  return matrix;
}

const FAMILIES = {
  /** Ratings, a cyclic part and noise, all standard normal. */
  'near-transitive'(size: number, random: Random): number[][] {
    const [rating, u, v] = [0, 1, 2].map(() => Array.from({ length: size }, () => random.normal()));
    return mirrored(size, (i, j) => {
      const lead = rating[i] - rating[j] + 0.7 * (u[i] * v[j] - u[j] * v[i]) + 0.3 * random.normal();
      return 1 / (1 + Math.exp(-lead));
    });
  },
  random: (size: number, random: Random): number[][] => mirrored(size, () => random.float()),
};

export type Family = keyof typeof FAMILIES;

export function gameOf(family: Family, size: number, seed: number): number[][] {
  return FAMILIES[family](size, createRandom(seed).stream(size));
}

/** What the functions that take a judge need, for a known matrix. */
export function contestOf(matrix: readonly number[][]): { candidates: number[]; judge(i: number, j: number): number } {
  return { candidates: [...matrix.keys()], judge: (i, j) => matrix[i][j] };
}
