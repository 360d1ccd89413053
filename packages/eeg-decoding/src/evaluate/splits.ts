// No split draws single windows: neighbouring windows share samples, and any window identifies its person.

import type { Label } from '@theoremkit/core';
import { groupBy } from '@theoremkit/core/internal/numeric';
import { plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { type EvaluateDecoderOptions, invalidOption, type Split } from '../options.js';
import { identityOf, invalidData } from '../recording.js';
import type { Entry } from '../study/entries.js';
import { BLOCKS, inBlocks, SHOT, withShots } from '../study/pieces.js';
import type { Reading, Study } from '../study/read-study.js';
import { framingOf } from '../study/recipe.js';

/** Indices of windows. */
export interface Fold {
  readonly train: readonly number[];
  readonly test: readonly number[];
}

export interface Plan extends Pick<Reading, 'divide'> {
  readonly split: Split;
  /** The recordings that it uses. */
  readonly entries: readonly Entry[];
  foldsOf(study: Study): Fold[];
}

export function planSplit(entries: readonly Entry[], options: EvaluateDecoderOptions, warnings: string[]): Plan {
  const people = groupBy(entries, ({ person }) => person);
  const { sessions, split = sessions ? 'session' : people.length === 1 ? 'block' : 'subject' } = options;
  const misplaced = Object.entries({ folds: 'subject', sessions: 'session', shots: 'session' } as const).find(
    ([name, home]) => options[name as 'folds' | 'sessions' | 'shots'] && split !== home,
  );
  if (misplaced) throw invalidOption(`\`${misplaced[0]}\` applies only where \`split\` is ${misplaced[1]}.`);
  if (options.recenter && options.shots)
    throw invalidOption('`recenter` and `shots` are two ways to adapt to a session. Choose one.');
  if (options.recenter && split === 'block') {
    throw invalidOption(
      "Where `split` is block, `recenter` would let a session's test windows into its training. Turn it off.",
    );
  }
  if (options.target !== 'events')
    checkDesign(
      entries.map((entry) => ({ entry, label: entry.label as Label })),
      split,
      options.target,
    );
  if (split === 'subject') return subjectPlan(entries, options.folds);
  return split === 'block' ? blockPlan(entries) : sessionPlan(entries, options, warnings);
}

/** Refuses a split that cannot test these labels. */
export function checkDesign(labelled: readonly { entry: Entry; label: Label }[], split: Split, target: string): void {
  const people = groupBy(labelled, ({ entry }) => entry.person);
  if (split === 'subject') {
    if (people.length === 1)
      throw invalidOption('One person cannot be both trained on and held out. Let `split` be block or session.');
    const classes = groupBy(labelled, ({ label }) => label);
    const rare = classes.filter((own) => own.every(({ entry }) => entry.person === own[0].entry.person));
    if (rare.length === 0) return;
    const advice =
      classes.length - rare.length >= 2
        ? 'Choose the others with `classes`.'
        : 'Choose a `target` whose values people share: numbers must first be put into groups.';
    throw invalidData(
      `A value of ${quote(target)} needs two people, one to learn it from and one to test it on, but ${quoteList(rare.map(([{ label }]) => label))} ${rare.length > 1 ? 'each have' : 'has'} only one. ${advice}`,
    );
  }
  if (people.every((own) => own.every(({ label }) => label === own[0].label))) {
    throw invalidOption(
      `Each person has one label, so a \`split\` by ${split} would only recognise people. Let it be subject.`,
    );
  }
}

/** The indices of each person's windows, with people sorted as their names are read: 2 before 10. */
export function windowsByPerson({ windows }: Study): number[][] {
  return groupBy(windows.keys(), (i) => windows[i].entry.person)
    .map((own) => ({ own, order: windows[own[0]].entry.person.replace(/\d+/g, (digits) => digits.padStart(20, '0')) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ own }) => own);
}

function subjectPlan(entries: readonly Entry[], folds = 6): Plan {
  return {
    split: 'subject',
    entries,
    foldsOf(study) {
      const people = windowsByPerson(study);
      return Array.from({ length: Math.min(folds, people.length) }, (_, fold) => ({
        train: people.filter((_, i) => i % folds !== fold).flat(),
        test: people.filter((_, i) => i % folds === fold).flat(),
      }));
    },
  };
}

function blockPlan(entries: readonly Entry[]): Plan {
  return {
    split: 'block',
    entries,
    divide: (trials, _, recipe) => inBlocks(trials, framingOf(recipe).length),
    foldsOf: (study) =>
      windowsByPerson(study).flatMap((own) =>
        Array.from({ length: BLOCKS }, (_, block) => holdOut(own, (i) => study.windows[i].part === block)).flat(),
      ),
  };
}

function sessionPlan(all: readonly Entry[], { sessions, shots = 0 }: EvaluateDecoderOptions, warnings: string[]): Plan {
  const names = groupBy(all, ({ session }) => session).flatMap(([{ recording }]) => recording.session ?? []);
  const found = names.length > 0 ? `The sessions are ${quoteList(names)}.` : 'No recording has a session.';
  if (!sessions)
    throw invalidOption(`\`sessions\` must name the one to train on, and then the one to test on. ${found}`);
  const [earlier, later] = sessions.map(identityOf);
  const absent = sessions.find((name) => !all.some(({ session }) => session === identityOf(name)));
  if (absent !== undefined) throw invalidOption(`There is no session ${quote(absent)} for \`sessions\`. ${found}`);
  if (earlier === later) throw invalidOption('`sessions` must name two different ones.');
  const people = groupBy(all, ({ person }) => person);
  const returned = people.filter((own) =>
    [earlier, later].every((name) => own.some(({ session }) => session === name)),
  );
  if (returned.length === 0) throw invalidData(`Nobody has both of \`sessions\`: ${quoteList(sessions)}.`);
  if (returned.length < people.length)
    warnings.push(`Left out ${plural(people.length - returned.length, 'person', 'people')} without both sessions.`);

  const taken = new Map(returned.map(([{ person }]) => [person, new Map<Label, number>()]));
  return {
    split: 'session',
    entries: returned.flat().filter(({ session }) => session === earlier || session === later),
    divide: (trials, { person, session }, recipe) =>
      session === later ? withShots(trials, shots, taken.get(person) as Map<Label, number>, framingOf(recipe)) : trials,
    foldsOf(study) {
      const isTest = (i: number): boolean => study.windows[i].entry.session === later && study.windows[i].part !== SHOT;
      const folds = windowsByPerson(study).flatMap((own) => holdOut(own, isTest));
      if (folds.length === 0 && shots > 0)
        throw invalidOption(`After ${shots} \`shots\`, no window is left to test on. Take fewer.`);
      return folds;
    },
  };
}

/** A fold, unless either side of it would be empty. */
function holdOut(windows: readonly number[], isTest: (window: number) => boolean): Fold[] {
  const [train, test] = [windows.filter((i) => !isTest(i)), windows.filter(isTest)];
  return train.length > 0 && test.length > 0 ? [{ train, test }] : [];
}

/** Whether some trial is on both sides of a fold, so that recognising the trial is enough to get its label right. */
export function isConfounded({ windows }: Study, folds: readonly Fold[]): boolean {
  return folds.some(({ train, test }) => {
    const trained = new Set(train.map((i) => windows[i].trial));
    return test.some((i) => trained.has(windows[i].trial));
  });
}
