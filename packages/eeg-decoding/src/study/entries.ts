// What is known of the recordings before any is loaded.

import type { Label } from '@theoremkit/core';
import { checkValue } from '@theoremkit/core/internal/options';
import { findName, isLabel } from '@theoremkit/core/internal/table';
import { plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { FIT_RULES, type FitDecoderOptions, invalidOption } from '../options.js';
import { checkRecordings, identityOf, invalidData, nameOf, type Recording } from '../recording.js';

export interface Entry {
  readonly recording: Recording;
  readonly name: string;
  /** As the caller wrote it. */
  readonly subject: string | number;
  /** The identities of the subject and the session. */
  readonly person: string;
  readonly session: string;
  /** Of the whole recording. Events have their own. */
  readonly label: Label | undefined;
}

const MOST_CLASSES = 20;
const SIGNAL_FIELDS = ['channels', 'sampleRate', 'signals', 'events', 'gaps', 'leftOut', 'load'];

export function entryOf(recording: Recording, index: number): Entry {
  const { subject = '', session } = recording;
  const name = nameOf(recording, index);
  if (!isLabel(subject ?? '') && subject !== '')
    throw invalidData(`${name}: The subject must be text or a number, got ${quote(subject)}.`);
  return { recording, name, subject, person: identityOf(subject), session: identityOf(session), label: undefined };
}

/** The recordings that have a label among the classes, or all of them if the target is `events`. */
export function labelledEntries(
  recordings: readonly Recording[],
  { target, classes }: FitDecoderOptions,
  warnings: string[],
): Entry[] {
  checkRecordings(recordings);
  checkValue('target', target, FIT_RULES.target);
  const entries = recordings.map(entryOf);
  const nameless = entries.filter(({ person }) => person === '');
  if (nameless.length > 0 && nameless.length < entries.length) {
    throw invalidData(`${nameless[0].name} has no subject, though others have. Give each recording its own.`);
  }
  if (target === 'events') return entries;

  const fields = [...new Set(recordings.flatMap(Object.keys))].filter((field) => !SIGNAL_FIELDS.includes(field));
  const field = findName(target, fields);
  if (field === undefined)
    throw invalidOption(
      `No recording has a ${quote(target)} for \`target\`. It can be ${quoteList([...fields, 'events'])}.`,
    );
  const spelt = firstSpellings();
  const labelled = entries.flatMap((entry) => {
    const label = (entry.recording as unknown as Record<string, unknown>)[field] ?? '';
    if (label === '' || Number.isNaN(label)) return [];
    if (isLabel(label)) return [{ ...entry, label: spelt(label as Label) }];
    throw invalidData(`${entry.name}: The ${quote(field)} must be text, a number or a boolean, got ${quote(label)}.`);
  });
  if (labelled.length < entries.length)
    warnings.push(`Left out ${plural(entries.length - labelled.length, 'recording')} with no ${quote(field)}.`);
  checkClasses([...new Set(labelled.map(({ label }) => label))], target, classes);
  return labelled.filter(({ label }) => !classes || classes.some((wanted) => String(wanted) === String(label)));
}

/** Gives each label as it was first written, so that 1 and '1' are one class. */
export function firstSpellings(): (label: Label) => Label {
  const first = new Map<string, Label>();
  return (label) => {
    if (!first.has(String(label))) first.set(String(label), label);
    return first.get(String(label)) as Label;
  };
}

export function checkClasses(found: readonly Label[], target: string, classes: readonly Label[] | undefined): void {
  const absent = classes?.filter((label) => !found.map(String).includes(String(label))) ?? [];
  const there = found.length > 0 ? `only ${quoteList(found)}` : 'none';
  if (absent.length > 0)
    throw invalidOption(`\`classes\` names ${quoteList(absent)}, but of ${quote(target)} there is ${there}.`);
  if (found.length < 2) throw invalidData(`There is nothing to tell apart: of ${quote(target)} there is ${there}.`);
  if (!classes && found.length > MOST_CLASSES) {
    throw invalidData(
      `${quote(target)} has ${found.length} values, too many to be states. Choose some with \`classes\`.`,
    );
  }
}
