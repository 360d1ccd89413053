import type { BinnedColumn } from './feature.js';

/** The rows that differ in a bin or in their class. The search counts each of them once, with its total weight. */
export interface DistinctRows {
  readonly count: number;
  /** One byte for each feature, at least one spare, and a multiple of 4 in all. */
  readonly rowBytes: number;
  /** Row after row. */
  readonly bins: Uint8Array;
  readonly classes: Int32Array;
  /** The first row with the same bins, whatever its class. No tree can tell such rows apart. */
  readonly firstAlike: Int32Array;
  /** For each row of the data, the distinct row that stands for it. */
  readonly ofRow: Int32Array;
}

const NONE = -1;

export function distinctRows(columns: readonly BinnedColumn[], classOfRow: Int32Array): DistinctRows {
  const rowCount = classOfRow.length;
  const width = (columns.length >> 2) + 1;
  const words = packRows(columns, rowCount, width);
  const classes = new Int32Array(rowCount);
  const firstAlike = new Int32Array(rowCount);
  const nextAlike = new Int32Array(rowCount).fill(NONE);
  const ofRow = new Int32Array(rowCount);

  const bits = 33 - Math.clz32(rowCount);
  const slots = new Int32Array(2 ** bits).fill(NONE);
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    let slot = hash(words, row * width, width) >>> (32 - bits);
    while (slots[slot] !== NONE && !equal(words, slots[slot] * width, row * width, width)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    let match = slots[slot];
    while (match !== NONE && classes[match] !== classOfRow[row]) match = nextAlike[match];
    if (match === NONE) {
      match = count++;
      // Distinct rows move forward, over rows that have been read already.
      for (let i = 0; i < width; i++) words[match * width + i] = words[row * width + i];
      classes[match] = classOfRow[row];
      nextAlike[match] = slots[slot];
      firstAlike[match] = slots[slot] === NONE ? match : firstAlike[slots[slot]];
      slots[slot] = match;
    }
    ofRow[row] = match;
  }
  return {
    count,
    rowBytes: 4 * width,
    bins: new Uint8Array(words.buffer, 0, 4 * width * count),
    classes: classes.subarray(0, count),
    firstAlike: firstAlike.subarray(0, count),
    ofRow,
  };
}

function packRows(columns: readonly BinnedColumn[], rowCount: number, width: number): Int32Array {
  const words = new Int32Array(rowCount * width);
  const bytes = new Uint8Array(words.buffer);
  for (const [j, { bins }] of columns.entries()) {
    for (let row = 0, at = j; row < rowCount; row++, at += 4 * width) bytes[at] = bins[row];
  }
  return words;
}

function hash(words: Int32Array, start: number, width: number): number {
  let mixed = 0;
  for (let i = 0; i < width; i++) mixed = Math.imul(mixed ^ (mixed >>> 15) ^ words[start + i], 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
}

function equal(words: Int32Array, a: number, b: number, width: number): boolean {
  for (let i = 0; i < width; i++) if (words[a + i] !== words[b + i]) return false;
  return true;
}
