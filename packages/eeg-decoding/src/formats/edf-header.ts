// Errors quote no text of the header. It may name the patient, and in a damaged file the name may be in any field.

import { formatCount, plural } from '@theoremkit/core/internal/text';
import { invalidFile, latin1 } from './bytes.js';

export interface EdfSignal {
  readonly name: string;
  readonly unit: string;
  /** Samples in each record, and their byte offset in it. */
  readonly count: number;
  readonly offset: number;
  /** The physical minimum and maximum, then the digital ones. */
  readonly ranges: readonly number[];
}

export interface EdfHeader {
  readonly signals: readonly EdfSignal[];
  readonly sampleBytes: 2 | 3;
  readonly headerBytes: number;
  readonly recordBytes: number;
  readonly records: number;
  readonly recordSeconds: number;
  readonly isDiscontinuous: boolean;
}

const BLOCK = 256;

/** The header of an EDF or BDF file, with its sizes checked against the file's. */
export function readEdfHeader(bytes: Uint8Array): EdfHeader {
  const text = (at: number, width: number): string =>
    latin1(bytes.subarray(at, at + width))
      .replaceAll('\0', ' ')
      .trim();
  const number = (at: number, width: number): number => Number(text(at, width).replace(',', '.') || NaN);
  const whole = (what: string, at: number, width: number, least: number): number => {
    const value = number(at, width);
    if (Number.isInteger(value) && value >= least) return value;
    throw invalidFile(`The header is damaged: ${what} is not a whole number of at least ${least}.`);
  };
  const isBdf = bytes[0] === 255 && text(1, 7) === 'BIOSEMI';
  if (!isBdf && text(0, 8) !== '0') throw invalidFile('This is not an EDF or BDF file: it does not begin as one.');
  const cutShort = (): Error =>
    invalidFile(`The file is cut short: it ends within its header, after ${plural(bytes.length, 'byte')}.`);
  if (bytes.length < BLOCK) throw cutShort();

  const signalCount = whole('the number of signals', 252, 4, 1);
  const headerBytes = BLOCK * (signalCount + 1);
  if (whole('its own size', 184, 8, BLOCK) !== headerBytes) {
    throw invalidFile(`The header is damaged: its own size does not fit its ${plural(signalCount, 'signal')}.`);
  }
  if (bytes.length < headerBytes) throw cutShort();

  const sampleBytes = isBdf ? 3 : 2;
  let recordBytes = 0;
  const signals = Array.from({ length: signalCount }, (_, i): EdfSignal => {
    // Stored field by field: all names, then all sensors, and so on.
    const field = (before: number, width: number): [number, number] => [
      BLOCK + before * signalCount + i * width,
      width,
    ];
    const count = whole(`the number of samples of signal ${i + 1}`, ...field(216, 8), 1);
    const offset = recordBytes;
    recordBytes += count * sampleBytes;
    const ranges = [104, 112, 120, 128].map((before) => number(...field(before, 8)));
    return { name: text(...field(0, 16)), unit: text(...field(96, 8)), count, offset, ranges };
  });

  const held = Math.floor((bytes.length - headerBytes) / recordBytes);
  const declared = whole('the number of records', 236, 8, -1);
  // −1 stands in a file whose recorder never closed it.
  if (declared !== -1 && declared !== held) {
    const cause = declared > held ? 'The file is cut short, or its header is wrong' : 'The header is wrong';
    throw invalidFile(`${cause}: it declares ${plural(declared, 'record')}, and the file holds ${formatCount(held)}.`);
  }
  if (held === 0) throw invalidFile('The file holds no samples.');
  const recordSeconds = number(244, 8);
  if (!(recordSeconds > 0 && recordSeconds < Infinity)) {
    throw invalidFile('The header gives its records no duration. A file of annotations alone has no signals to read.');
  }
  const isDiscontinuous = /^[EB]DF\+D/.test(text(192, 44));
  return { signals, sampleBytes, headerBytes, recordBytes, records: held, recordSeconds, isDiscontinuous };
}
