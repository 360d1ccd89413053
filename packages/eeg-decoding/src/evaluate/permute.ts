// Labels are shuffled among whole people, states or trials, never among windows, which are not exchangeable.

import type { Random } from '@theoremkit/core';
import { groupBy } from '@theoremkit/core/internal/numeric';
import type { Split } from '../options.js';
import { SHOT } from '../study/pieces.js';
import type { Study } from '../study/read-study.js';

/** Groups of units, where a unit is the windows that keep a label in common. Labels move within a group. */
export type Exchangeable = number[][][];

export function exchangeableUnits({ windows, labels }: Study, split: Split): Exchangeable {
  const people = groupBy(windows.keys(), (i) => windows[i].entry.person);
  if (split === 'subject') {
    const states = people.map((own) => groupBy(own, (i) => labels[i]));
    return states.every(({ length }) => length === 1) ? [people] : states;
  }
  // A person's own decoder scores the same if their states swap names, so here labels move among trials.
  return people.flatMap((own) => {
    const trials = groupBy(own, (i) => windows[i].trial);
    const isShot = (trial: number[]): boolean => trial.some((i) => windows[i].part === SHOT);
    const isCut = trials.some((trial) => isShot(trial) && trial.some((i) => windows[i].part !== SHOT));
    // Whole events that are shots were chosen by their labels, so they are exchangeable only with each other.
    return groupBy(trials, (trial) => `${windows[trial[0]].entry.session}\0${!isCut && isShot(trial)}`);
  });
}

/** Whether any shuffle can change a score. */
export function canPermute(groups: Exchangeable, { windows, labels }: Study, split: Split): boolean {
  const stateCount = (units: number[][]): number => new Set(units.map(([first]) => labels[first])).size;
  const mixed = groups.filter((units) => stateCount(units) > 1);
  const people = new Set(mixed.map(([[first]]) => windows[first].entry.person));
  if (split === 'subject') return mixed.length > 0;
  return mixed.length > people.size || mixed.some((units) => units.length > stateCount(units));
}

export function shuffledLabels(labels: readonly number[], groups: Exchangeable, random: Random): number[] {
  const shuffled = [...labels];
  for (const units of groups) {
    const drawn = random.shuffle(units.map(([first]) => labels[first]));
    for (const [u, unit] of units.entries()) for (const i of unit) shuffled[i] = drawn[u];
  }
  return shuffled;
}
