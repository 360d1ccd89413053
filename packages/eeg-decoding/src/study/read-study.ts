// Reads recordings one at a time, and keeps a few numbers for each window.

import type { Label } from '@theoremkit/core';
import { groupBy } from '@theoremkit/core/internal/numeric';
import { compareLabels } from '@theoremkit/core/internal/table';
import { formatQuantity, plural, quoteList } from '@theoremkit/core/internal/text';
import { channelKey, checkIgnored, chooseChannels } from '../channels.js';
import type { FitDecoderOptions } from '../options.js';
import { about, invalidData, type Signals } from '../recording.js';
import { channelsToLeaveOut, surveyChannels } from './dead-channels.js';
import { checkClasses, type Entry, firstSpellings } from './entries.js';
import { checkUnit, type Fingerprint, fingerprintOf, isCopy, typicalSize } from './fingerprint.js';
import { chosenEvents, lengthOf, type Piece } from './pieces.js';
import { framingOf, loadSignals, type Recipe, recipeFor, samplesFor } from './recipe.js';
import { type Spectra, SpectrumTally } from './spectra.js';
import { Cutter } from './windows.js';

export interface Window {
  readonly values: Float32Array;
  readonly entry: Entry;
  readonly label: Label;
  /** Numbers the trials of the whole study: the recordings or events that each have one label. */
  readonly trial: number;
  readonly part: number;
}

export interface Study {
  readonly recipe: Recipe;
  readonly classes: readonly Label[];
  readonly windows: readonly Window[];
  /** The class of each window. */
  readonly labels: readonly number[];
  readonly excludedRows: number;
  readonly amplitude: number;
  readonly spectra: Spectra | null;
}

export interface Reading {
  /** Cuts a recording's trials into the pieces that a split assigns. */
  divide?(trials: Piece[], entry: Entry, recipe: Recipe): Piece[];
  readonly spectra?: boolean;
  readonly warnings: string[];
}

/**
 * `before` is told the share read before each recording, and may unwind.
 * Recordings are read twice only if the first does not show which channels are dead.
 */
export function readStudy(
  entries: readonly Entry[],
  options: FitDecoderOptions,
  reading: Reading,
  before: (fraction: number) => void,
): Study {
  // Dividing counts the shots taken, so it is done once.
  const divided = new Map<Entry, Piece[]>();
  const divide: Reading['divide'] = (trials, entry, recipe) => {
    if (!divided.has(entry)) divided.set(entry, reading.divide?.(trials, entry, recipe) ?? trials);
    return divided.get(entry) as Piece[];
  };
  for (let dead: readonly string[] | undefined; ; ) {
    const reader = new StudyReader(options, { ...reading, divide }, dead);
    for (const [i, entry] of entries.entries()) {
      before(i / entries.length);
      reader.add(entry);
    }
    dead = dead ? undefined : reader.otherDeadChannels();
    if (!dead) return reader.finish();
  }
}

class StudyReader {
  readonly #options: FitDecoderOptions;
  readonly #reading: Reading & Required<Pick<Reading, 'divide'>>;
  readonly #windows: Window[] = [];
  readonly #read: { entry: Entry; fingerprint: Fingerprint }[] = [];
  /** For each label, the recording of each of its trials. */
  readonly #marks = new Map<Label, Entry[]>();
  readonly #spelt = firstSpellings();
  readonly #channels = {
    notEeg: new Set<string>(),
    extra: new Set<string>(),
    faulty: new Set<string>(),
    all: new Set<string>(),
  };
  readonly #deadIn: { name: string; dead: string[] }[] = [];
  /** The channels left out as dead. Unless they are given, they are those of the first recording. */
  #dead: readonly string[] | undefined;
  /** The first recording's name, and its recipe with the dead channels still in. */
  #first: { name: string; recipe: Recipe } | undefined;
  readonly #lost = { windows: 0, shortPieces: 0, recordings: 0, copies: 0 };
  #trials = 0;
  #tools: { recipe: Recipe; cutter: Cutter; tally: SpectrumTally | undefined } | undefined;

  constructor(
    options: FitDecoderOptions,
    reading: Reading & Required<Pick<Reading, 'divide'>>,
    dead: readonly string[] | undefined,
  ) {
    this.#dead = dead;
    this.#options = options;
    this.#reading = reading;
  }

  add(entry: Entry): void {
    about(entry.name, () => this.#add(entry, loadSignals(entry.recording)));
  }

  #add(entry: Entry, signals: Signals): void {
    const { classes } = this.#options;
    const { divide, spectra } = this.#reading;
    if (entry.label === undefined && chosenEvents(signals, classes, null, 1).length === 0) {
      this.#lost.recordings++;
      return;
    }
    this.#first ??= { name: entry.name, recipe: recipeFor(signals, this.#options) };
    const whole = this.#first.recipe;
    const all = samplesFor(whole, signals, this.#first.name);
    const { dead, faulty } = surveyChannels(all, whole.channels, whole.sampleRate);
    this.#deadIn.push({ name: entry.name, dead });
    this.#dead ??= dead.length < all.length ? dead : [];
    const isKept = (name: string): boolean => !this.#dead?.includes(name);
    for (const name of faulty.filter(isKept)) this.#channels.faulty.add(name);
    if (!this.#tools) {
      const recipe = { ...whole, channels: whole.channels.filter(isKept) };
      this.#tools = { recipe, cutter: new Cutter(recipe), tally: spectra ? new SpectrumTally(recipe) : undefined };
    }
    const { recipe, cutter, tally } = this.#tools;
    const samples = all.filter((_, c) => isKept(whole.channels[c]));
    this.#noteChannels(signals, whole);
    if (!this.#isNew(entry, fingerprintOf(samples, recipe.sampleRate))) return;

    const trials =
      entry.label === undefined
        ? chosenEvents(signals, classes, recipe.eventSeconds, recipe.windowSeconds).map((event) => ({
            ...event,
            label: this.#spelt(event.label),
          }))
        : [{ from: 0, to: lengthOf(signals), label: entry.label, trial: 0, part: 0 }];
    for (const { label } of trials) if (!this.#marks.get(label)?.push(entry)) this.#marks.set(label, [entry]);
    const pieces = divide(trials, entry, recipe);
    const kept = cutter.cut(signals, samples, pieces).flatMap((cuts, p) => {
      const { label, trial, part } = pieces[p];
      const usable = cuts.flatMap(({ start, values }) =>
        values ? [{ start, values, entry, label, trial: this.#trials + trial, part }] : [],
      );
      this.#lost.windows += cuts.length - usable.length;
      if (cuts.length === 0) this.#lost.shortPieces++;
      return usable;
    });
    this.#trials += trials.length;
    for (const window of kept) this.#windows.push(window);
    for (const own of groupBy(kept, ({ label }) => label))
      tally?.add(
        own[0].label,
        entry.person,
        samples,
        own.map(({ start }) => start),
      );
  }

  #noteChannels({ channels, leftOut = [], ignored = [] }: Signals, recipe: Recipe): void {
    for (const name of [...channels, ...leftOut, ...ignored]) this.#channels.all.add(name);
    if (this.#options.channels) return;
    const { chosen, leftOut: notEeg } = chooseChannels(channels, this.#options);
    const used = new Set(recipe.channels.map(channelKey));
    for (const name of [...leftOut, ...notEeg]) this.#channels.notEeg.add(name);
    for (const i of chosen) if (!used.has(channelKey(channels[i]))) this.#channels.extra.add(channels[i]);
  }

  /** False for a copy with the same labels. One with other labels is an error. */
  #isNew(entry: Entry, fingerprint: Fingerprint): boolean {
    const original = this.#read.find((earlier) => isCopy(earlier.fingerprint, fingerprint))?.entry;
    if (original) {
      if ((['person', 'session', 'label'] as const).some((key) => original[key] !== entry[key])) {
        throw invalidData(
          `${original.name} and ${entry.name} hold the same signals, under different labels. Remove the wrong one.`,
        );
      }
      this.#lost.copies++;
      return false;
    }
    // Re-centring takes out a session's gain.
    const peer = this.#read.find(
      (earlier) =>
        earlier.fingerprint.amplitude > 0 &&
        (!this.#options.recenter || (earlier.entry.person === entry.person && earlier.entry.session === entry.session)),
    );
    if (peer) checkUnit(fingerprint.amplitude, peer.fingerprint.amplitude, peer.entry.name);
    this.#read.push({ entry, fingerprint });
    return true;
  }

  /** The channels to leave out, if all the recordings give others than the first did. */
  otherDeadChannels(): string[] | undefined {
    const deadIn = this.#deadIn.map(({ dead }) => dead);
    const names = this.#first?.recipe.channels ?? [];
    const dead = channelsToLeaveOut(names, deadIn);
    return dead.length === names.length || String(dead) === String(this.#dead) ? undefined : dead;
  }

  /** Names the channels that cost windows. */
  #blame(): string {
    const { faulty } = this.#channels;
    return faulty.size > 0 ? `. To do without the channels that drop out, \`ignore\` ${quoteList([...faulty])}` : '';
  }

  finish(): Study {
    const { target, classes: wanted } = this.#options;
    if (!this.#tools) {
      throw invalidData(
        wanted
          ? `No recording has an event of \`classes\`: ${quoteList(wanted)}.`
          : 'No recording has events. Choose another `target`.',
      );
    }
    checkIgnored([...this.#channels.all], this.#options);
    const { recipe, tally } = this.#tools;
    const notes = target === 'events' && !wanted ? this.#notes() : new Map<Label, Entry[]>();
    const marked = [...this.#marks.keys()].filter((label) => !notes.has(label));
    if (notes.size > 0)
      this.#reading.warnings.push(
        `Left out ${plural([...notes.values()].flat().length, 'event')} whose label occurs only once, or once a recording of only one person. To keep one, name it in \`classes\`.`,
      );
    if (marked.length < 2 && notes.size > 0)
      throw invalidData('Fewer than two kinds of event occur twice. Name those to tell apart in `classes`.');
    checkClasses(marked, target, wanted);

    const windows = this.#windows.filter(({ label }) => !notes.has(label));
    const found = new Set(windows.map(({ label }) => label));
    const classes = marked.filter((label) => found.has(label)).sort(compareLabels);
    const empty = marked.filter((label) => !found.has(label));
    const seconds = `${formatQuantity(framingOf(recipe).length / recipe.sampleRate)} s`;
    if (empty.length > 0) {
      const cause =
        this.#lost.shortPieces > 0
          ? `the ${target === 'events' ? 'events' : 'recordings or their pieces'} are too short. Lower \`windowSeconds\`, or choose others with \`classes\``
          : `the samples are flat, missing or marked bad${this.#blame()}`;
      const message = `There is no usable window of ${seconds} for ${quoteList(empty)}: ${cause}.`;
      if (classes.length < 2 || wanted) throw invalidData(message);
      this.#reading.warnings.push(message);
    }
    this.#warn(seconds);
    return {
      recipe,
      classes,
      windows,
      labels: windows.map(({ label }) => classes.indexOf(label)),
      excludedRows: this.#lost.windows + this.#lost.shortPieces + this.#windows.length - windows.length,
      amplitude: typicalSize(Float64Array.from(this.#read, ({ fingerprint }) => fingerprint.amplitude)),
      spectra: tally?.of(classes) ?? null,
    };
  }

  /** The labels that look like notes, which may name the patient. They are neither classes nor shown. */
  #notes(): Map<Label, Entry[]> {
    const peopleIn = (entries: readonly Entry[]): number => new Set(entries.map(({ person }) => person)).size;
    const areSeveral = peopleIn(this.#read.map(({ entry }) => entry)) > 1;
    const isNote = (own: Entry[]): boolean =>
      own.length === 1 || (areSeveral && peopleIn(own) === 1 && new Set(own).size === own.length);
    return new Map([...this.#marks].filter(([, own]) => isNote(own)));
  }

  #warn(seconds: string): void {
    const { notEeg, extra } = this.#channels;
    const { windows, shortPieces, recordings, copies } = this.#lost;
    const dead = this.#dead ?? [];
    const damaged = this.#deadIn.filter((one) => one.dead.some((name) => dead.includes(name)));
    const where =
      damaged.length > 1 ? `${plural(damaged.length, 'recording')}, such as ${damaged[0].name}` : damaged[0]?.name;
    const leftOut: [number, string][] = [
      [notEeg.size, `the channels that are not EEG: ${quoteList([...notEeg])}`],
      [extra.size, `the channels that the first recording lacks: ${quoteList([...extra])}`],
      [dead.length, `of every recording the channels that are flat or missing in ${where}: ${quoteList(dead)}`],
      [copies, `${plural(copies, 'copy', 'copies')} of another recording`],
      [recordings, `${plural(recordings, 'recording')} without events`],
      [shortPieces, `${plural(shortPieces, 'event or piece', 'events or pieces')} shorter than a window of ${seconds}`],
      [windows, `${plural(windows, 'window')} with flat, missing or bad samples${this.#blame()}`],
    ];
    for (const [count, what] of leftOut) if (count > 0) this.#reading.warnings.push(`Left out ${what}.`);
  }
}
