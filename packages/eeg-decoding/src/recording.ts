import { type Label, TheoremkitError } from '@theoremkit/core';
import { isList, isRecord } from '@theoremkit/core/internal/options';
import { isLabel } from '@theoremkit/core/internal/table';
import { printable, quote } from '@theoremkit/core/internal/text';

/** A marked moment or stretch. Times are in seconds from the first sample, and do not count gaps. */
export interface EegEvent {
  readonly label: Label;
  readonly start: number;
  readonly duration?: number;
}

/** What a file holds. */
export interface Signals {
  readonly channels: readonly string[];
  /** In hertz. */
  readonly sampleRate: number;
  /** The samples of each channel, in microvolts. */
  readonly signals: readonly ArrayLike<number>[];
  readonly events?: readonly EegEvent[];
  /** The times at which recording resumed after a pause. No window spans one. */
  readonly gaps?: readonly number[];
  /** The file's channels that are not EEG. */
  readonly leftOut?: readonly string[];
  /** The file's channels that the parser's `ignore` named. */
  readonly ignored?: readonly string[];
}

/** What a parser returns. Its signals may share the file's memory. */
export interface ParsedSignals extends Required<Signals> {
  readonly signals: readonly (Float32Array | Float64Array)[];
}

/** Whose recording it is. Any other field, such as `group`, can be the `target` too. */
export interface RecordingLabels {
  /** `sub-01`, `001` and `1` are the same person. */
  readonly subject?: string | number;
  readonly session?: string | number;
  readonly task?: Label;
  /** What errors call it, such as its file's name. */
  readonly name?: string;
}

/** Signals, or a `load` that returns them. It is called once, and the samples are let go before the next is. */
export type Recording = RecordingLabels & (Signals | { load(): Signals });

export function invalidData(message: string): TheoremkitError {
  return new TheoremkitError('INVALID_DATA', message);
}

/** The same text for all spellings of one person or session, such as `sub-01`, `001` and `1`. */
export function identityOf(id: string | number | undefined): string {
  return String(id ?? '')
    .trim()
    .toLowerCase()
    .replace(/^(sub|ses)-/, '')
    .replace(/(?<!\d)0+(?=\d)/g, '');
}

export function checkRecordings(recordings: readonly Recording[]): void {
  if (!Array.isArray(recordings) || recordings.length === 0) {
    throw invalidData(`The recordings must be an array of at least one, got ${quote(recordings)}.`);
  }
  const bad = recordings.findIndex((recording) => !isRecord(recording));
  if (bad >= 0) throw invalidData(`Recording ${bad + 1} must be an object, got ${quote(recordings[bad])}.`);
}

export function nameOf({ name }: Recording, index: number): string {
  return typeof name === 'string' ? printable(name) : `Recording ${index + 1}`;
}

/** Runs `work`, and says in any error which recording it is about. */
export function about<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof TheoremkitError) || error.message.includes(name)) throw error;
    throw new TheoremkitError(error.code, `${name}: ${error.message}`, { cause: error.cause });
  }
}

/** Why `value` is not {@link Signals}, if it is not. */
export function flawOf(value: unknown): string | undefined {
  if (!isRecord(value)) return `The signals must be an object, got ${quote(value)}.`;
  const { channels, sampleRate, signals, events = [], gaps = [], leftOut = [], ignored = [] } = value;
  const isListOf = (list: unknown, accepts: (item: unknown) => boolean): list is unknown[] =>
    Array.isArray(list) && list.every(accepts);
  const isText = (item: unknown): boolean => typeof item === 'string';
  const isEvent = (event: unknown): boolean =>
    isRecord(event) && isLabel(event.label) && Number.isFinite(event.start) && Number.isFinite(event.duration ?? 0);
  if (!isListOf(channels, isText) || !isListOf(leftOut, isText) || !isListOf(ignored, isText))
    return 'The channels must be an array of names.';
  if (!Number.isFinite(sampleRate) || (sampleRate as number) <= 0) {
    return `The sampleRate must be a number above 0, got ${quote(sampleRate)}.`;
  }
  if (!isListOf(signals, isList) || signals.length !== channels.length) {
    return 'The signals must be one array of samples for each channel.';
  }
  if (new Set((signals as unknown[][]).map(({ length }) => length)).size > 1) return 'The channels differ in length.';
  if (!isListOf(events, isEvent)) return 'Each event must have a label, and a start in seconds.';
  return isListOf(gaps, Number.isFinite) ? undefined : 'The gaps must be an array of times in seconds.';
}
