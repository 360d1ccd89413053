import type { EegEvent } from '../recording.js';
import { invalidFile } from './bytes.js';
import type { EdfHeader, EdfSignal } from './edf-header.js';

export function isAnnotations({ name }: EdfSignal): boolean {
  return /^[EB]DF Annotations$/i.test(name);
}

/** The events and gaps in EDF+'s time-stamped annotation lists, with their times moved from the clock to the samples. */
export function readAnnotations(
  bytes: Uint8Array,
  header: EdfHeader,
  rate: number,
): { events: EegEvent[]; gaps: number[] } {
  const { headerBytes, recordBytes, recordSeconds, records, sampleBytes, isDiscontinuous } = header;
  const lists = header.signals.filter(isAnnotations);
  const decoder = new TextDecoder();
  const marked: Required<EegEvent>[] = [];
  // Each unbroken run of records, with its start on the clock and among the samples.
  const runs: { clock: number; start: number }[] = [];
  for (let record = 0; record < records; record++) {
    let clock = NaN;
    for (const { offset, count } of lists) {
      const at = headerBytes + record * recordBytes + offset;
      for (const list of decoder.decode(bytes.subarray(at, at + count * sampleBytes)).split(/\0+/)) {
        const [timing, ...labels] = list.split('\x14');
        const [start, duration = 0] = timing.split('\x15').map(Number);
        if (labels.length === 0 || !Number.isFinite(start + duration)) continue;
        if (Number.isNaN(clock) && labels[0] === '') clock = start;
        for (const label of labels) if (label.trim() !== '') marked.push({ label: label.trim(), start, duration });
      }
    }
    if (isDiscontinuous && Number.isNaN(clock)) throw invalidFile(`Record ${record + 1} does not say when it begins.`);
    const [last, start] = [runs.at(-1), record * recordSeconds];
    const resumes = last && isDiscontinuous && Math.abs(clock - last.clock - (start - last.start)) > 0.5 / rate;
    if (resumes && clock < last.clock) throw invalidFile(`Record ${record + 1} begins before an earlier one.`);
    if (!last || resumes) runs.push({ clock: clock || 0, start });
  }

  /** The last run to begin by `clock`, or else the first. */
  const runAt = (clock: number): number => {
    let [low, high] = [0, runs.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (runs[middle].clock <= clock) low = middle;
      else high = middle - 1;
    }
    return low;
  };
  const endOf = (run: number): number => runs[run + 1]?.start ?? Infinity;
  const onSamples = (clock: number): number => {
    const run = runAt(clock);
    return Math.min(runs[run].start + (clock - runs[run].clock), endOf(run));
  };
  const events = marked.flatMap(({ label, start: clock, duration: lasts }) => {
    const start = onSamples(clock);
    const duration = runs.length > 1 ? onSamples(clock + lasts) - start : lasts;
    // What happened during a pause has no samples, and must not claim those after it.
    return duration <= 0 && start === endOf(runAt(clock)) ? [] : [{ label, start, duration }];
  });
  return { events, gaps: runs.slice(1).map(({ start }) => start) };
}
