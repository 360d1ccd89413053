import { type Cuts, type Label, Table } from '@theoremkit/core';
import { readFile } from '@theoremkit/io/node';
import { audit } from '@theoremkit/mio-fairness';
import { ADULT, COMPAS, dataPath } from '../data-sets.js';

export type TaskName = 'Adult' | 'COMPAS' | 'ACS';

export interface Task {
  readonly table: Table;
  readonly target: string;
  readonly positive: Label;
  /** The columns that are not features. */
  readonly ignore: readonly string[];
  readonly groups: { readonly protected: readonly string[]; readonly cuts?: Cuts };
}

function withColumn(table: Table, name: string, values: readonly unknown[]): Table {
  return new Table([...table.columns, ...Table.from({ [name]: values }).columns]);
}

export async function loadTask(name: TaskName): Promise<Task> {
  if (name === 'COMPAS') {
    const { table } = await readFile(dataPath(COMPAS));
    const groups = { protected: ['sex', 'race', 'age_cat'] };
    return { table, target: COMPAS.target, positive: 1, ignore: ['decile_score', 'score_text'], groups };
  }
  if (name === 'Adult') {
    const { table: raw } = await readFile(dataPath(ADULT));
    const table = withColumn(
      raw,
      'US',
      raw.values('native-country').map((country) => country === 'United-States'),
    );
    const groups = { protected: ['sex', 'race', 'age', 'US'], cuts: { age: [25, 35, 45, 60] } };
    return { table, target: ADULT.target, positive: '>50K', ignore: ['US'], groups };
  }
  const ignore = ['PINCP', 'PINCP_DECILE', 'POVPIP', 'PWGTP', 'WGTP'];
  const { table: all } = await readFile(dataPath({ name, file: 'acs/national2019.csv.gz', target: 'PINCP', ignore }), {
    missing: ['N'],
  });
  const earners = all.take(all.values('PINCP').flatMap((income, row) => (income === null ? [] : row)));
  const table = withColumn(
    earners,
    'high',
    earners.values('PINCP').map((income) => Number(income) > 50_000),
  );
  const groups = {
    protected: ['AGEP', 'SEX', 'MSP', 'HISP', 'RAC1P', 'DVET', 'DREM', 'DPHY', 'DEYE', 'DEAR'],
    cuts: { AGEP: [25, 35, 45, 55, 65] },
  };
  return { table, target: 'high', positive: true, ignore, groups };
}

/** 1 for each row whose target is positive. */
export function labelsOf({ table, target, positive }: Task): number[] {
  return table.values(target).map((label) => Number(label === positive));
}

/** For each protected column, each row's category or bin as text, which is how the peers get them. */
export function groupCodes({ table, groups }: Task): string[][] {
  return groups.protected.map((name) => {
    const cuts = groups.cuts?.[name];
    return table
      .values(name)
      .map((value) => String(cuts ? Array.from(cuts).filter((cut) => Number(value) >= Number(cut)).length : value));
  });
}

/** The worst subgroup of some predictions of 0 and 1, by the false-positive measure. */
export function auditFalsePositives(task: Task, outcome: readonly number[]): { value: number; text: string } {
  const { subgroups } = audit(task.table, {
    ...task.groups,
    outcome,
    truth: labelsOf(task),
    measure: 'fpsf',
    permutations: 0,
  });
  return subgroups[0];
}
