// Stop sequences. The response ends before the first one, so text that may be the start of one is held back.
import type { Step } from './generation.js';

/** Where the first stop sequence starts, or -1. */
export function stopIndex(text: string, stop: readonly string[]): number {
  const starts = stop.map((sequence) => text.indexOf(sequence)).filter((start) => start >= 0);
  return starts.length > 0 ? Math.min(...starts) : -1;
}

export function beforeStop(text: string, stop: readonly string[]): string {
  const start = stopIndex(text, stop);
  return start < 0 ? text : text.slice(0, start);
}

/** How much of `text` no continuation can make part of a stop sequence. */
function settledLength(text: string, stop: readonly string[]): number {
  const longest = Math.max(0, ...stop.map(({ length }) => length));
  for (let start = Math.max(text.length - longest + 1, 0); start < text.length; start++) {
    const tail = text.slice(start);
    if (stop.some((sequence) => sequence.startsWith(tail))) return start;
  }
  return text.length;
}

/** Holds whole steps back while they may belong to a stop sequence, so that each keeps its own text. */
export async function* withoutStop(steps: AsyncIterable<Step>, stop: readonly string[]): AsyncGenerator<Step> {
  const held: Step[] = [];
  let text = '';
  for await (const step of steps) {
    held.push(step);
    text += step.text;
    if (stopIndex(text, stop) >= 0) continue;
    let settled = settledLength(text, stop);
    while (held.length > 0 && held[0].text.length <= settled) {
      const { length } = held[0].text;
      settled -= length;
      text = text.slice(length);
      yield held.shift() as Step;
    }
  }
  let kept = beforeStop(text, stop);
  for (const step of held) {
    yield { ...step, text: kept.slice(0, step.text.length) };
    kept = kept.slice(step.text.length);
  }
}
