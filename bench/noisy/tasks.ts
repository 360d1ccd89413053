import { createRandom, type Label, Table } from '@theoremkit/core';
import { readFile } from '@theoremkit/io/node';
import { type Noise, noise } from '@theoremkit/jrf-fairness';
import { ADULT, BANK, COMPAS, type DataSet, dataPath } from '../data-sets.js';

/** A data set with two groups. Loaded, it has the features, `group` and `label`; the last two are 0 or 1. */
export interface Task {
  readonly set: DataSet;
  readonly positive: Label;
  /** The column that the groups come from, and the group of each of its values; `null` leaves the row out. */
  readonly groupColumn: string;
  groupOf(value: unknown): number | null;
  readonly ignore: readonly string[];
}

export const ADULT_BY_SEX: Task = {
  set: ADULT,
  positive: '>50K',
  groupColumn: 'sex',
  groupOf: (sex) => Number(sex === 'Male'),
  ignore: [...ADULT.ignore, 'sex'],
};

export const TASKS: readonly Task[] = [
  ADULT_BY_SEX,
  { set: BANK, positive: 'yes', groupColumn: 'age', groupOf: (age) => Number((age as number) >= 25), ignore: [] },
  {
    set: COMPAS,
    positive: 1,
    groupColumn: 'race',
    groupOf: (race) => (race === 'Caucasian' ? 0 : race === 'African-American' ? 1 : null),
    ignore: COMPAS.ignore,
  },
];

/** The chances that a 0 and a 1 are flipped, in groups and labels alike. */
export interface Level {
  readonly name: string;
  readonly flips: readonly [number, number];
}

export const LEVELS: readonly Level[] = [
  ...[0, 0.1, 0.2, 0.3, 0.4].map((rate) => ({ name: String(rate), flips: [rate, rate] as const })),
  { name: 'asymmetric', flips: [0.1, 0.4] },
];

export function noiseOf({ flips }: Level): Noise {
  return noise.asymmetric({ 0: flips[0], 1: flips[1] });
}

export async function loadTask({ set, positive, groupColumn, groupOf, ignore }: Task): Promise<Table> {
  const { table } = await readFile(dataPath(set));
  const group = table.values(groupColumn).map(groupOf);
  const label = table.values(set.target).map((value) => Number(value === positive));
  const features = table.columns.filter(({ name }) => name !== set.target && !ignore.includes(name));
  const whole = new Table([...features, ...Table.from({ group, label }).columns]);
  return whole.take([...group.keys()].filter((row) => group[row] !== null));
}

export interface Split {
  readonly clean: Table;
  /** The rows of `clean`, with groups and labels flipped. */
  readonly noisy: Table;
  readonly test: Table;
}

/** 70% to train on, and 30% to test on, which stay clean. */
export function split(table: Table, level: Level, seed: number): Split {
  const order = createRandom(seed).shuffle(Array.from({ length: table.rowCount }, (_, row) => row));
  const size = Math.round(0.7 * order.length);
  const clean = table.take(order.slice(0, size));
  return { clean, noisy: corrupt(clean, level, seed), test: table.take(order.slice(size)) };
}

export function corrupt(table: Table, level: Level, seed: number): Table {
  return noise.corrupt(table, { group: noiseOf(level), label: noiseOf(level) }, { seed });
}
