import { createRandom, Table } from '@theoremkit/core';
import { readFile } from '@theoremkit/io/node';
import { dataPath } from '../data-sets.js';
import { mean } from '../statistics.js';

export interface Population {
  readonly name: string;
  /** A row for each model. */
  readonly scores: readonly (readonly number[])[];
  readonly folds: readonly number[];
  readonly families: readonly unknown[];
}

export interface Split {
  readonly known: readonly number[];
  readonly fresh: readonly number[];
}

export const FILES = { IFEval: 'ifeval', ARC: 'arc-challenge-wide', MuSR: 'musr-wide' } as const;

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, k) => k);

export async function readResults(name: keyof typeof FILES): Promise<Table> {
  return (await readFile(dataPath({ file: `evals/${FILES[name]}.csv.gz` }))).table;
}

export async function realPopulation(name: keyof typeof FILES): Promise<Population> {
  const table = await readResults(name);
  const [folds, families] = [table.values('fold') as number[], table.values('family')];
  if (!table.names.includes('item')) {
    const columns = table.names.slice(3).map((item) => table.values(item) as number[]);
    return { name, folds, families, scores: folds.map((_, row) => columns.map((column) => column[row])) };
  }
  const items = new Set(table.values('item')).size;
  const all = table.values('score') as number[];
  const starts = upTo(all.length / items).map((model) => model * items);
  return {
    name,
    folds: starts.map((at) => folds[at]),
    families: starts.map((at) => families[at]),
    scores: starts.map((at) => all.slice(at, at + items)),
  };
}

export interface Shape {
  readonly models: number;
  readonly items: number;
  /** Each model is better on one of this many topics. */
  readonly topics?: number;
  /** The standard deviation of the items' difficulty, in log-odds. */
  readonly spread?: number;
  readonly ability?: number;
  readonly graded?: boolean;
}

export function simulate(
  name: string,
  { models, items, topics = 1, spread = 1.5, ability = 0, graded }: Shape,
): Population {
  const random = createRandom(0).stream(name);
  const difficulties = upTo(items).map(() => spread * random.normal());
  const scores = upTo(models).map((model) => {
    const own = ability + random.normal();
    return difficulties.map((difficulty, item) => {
      const edge = topics === 1 ? 0 : item % topics === model % topics ? 3 : -1;
      const chance = 1 / (1 + Math.exp(difficulty - own - edge + (graded ? random.normal() / 2 : 0)));
      return graded ? chance : Number(random.float() < chance);
    });
  });
  // With five topics, each fold is a kind of specialist that the others lack.
  return { name, scores, families: upTo(models), folds: upTo(models).map((model) => model % 5) };
}

export function splitsOf({ scores, folds }: Population): Record<'folds' | 'stronger' | 'weaker', Split[]> {
  const all = upTo(scores.length);
  const truth = scores.map(mean);
  const beyond = (order: number[]): Split[] => [
    { known: order.slice(0, all.length >> 1), fresh: order.slice(-Math.floor(0.3 * all.length)) },
  ];
  const weakestFirst = all.toSorted((a, b) => truth[a] - truth[b]);
  return {
    folds: upTo(5).map((fold) => ({
      known: all.filter((k) => folds[k] !== fold),
      fresh: all.filter((k) => folds[k] === fold),
    })),
    stronger: beyond(weakestFirst),
    weaker: beyond(weakestFirst.toReversed()),
  };
}

/** A wide table of these models, whose items are named by their indices. */
export function wideTable(
  { scores, families }: Population,
  models: readonly number[],
  items = upTo(scores[0].length),
): Table {
  return Table.from({
    model: models,
    family: models.map((model) => families[model]),
    ...Object.fromEntries(items.map((item) => [item, models.map((model) => scores[model][item])])),
  });
}
