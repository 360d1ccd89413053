import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { plural } from '@theoremkit/core/internal/text';
import type { ParsedSignals } from '../recording.js';
import { type Bytes, invalidFile, latin1, readSamples, toBytes, viewOf } from './bytes.js';

export interface NpyOptions {
  /** In hertz. The format does not store it. */
  sampleRate: number;
  /** The name of each channel. Default: `1`, `2`, …. */
  names?: readonly string[];
}

/**
 * Reads NumPy's `.npy`: a matrix of 32- or 64-bit floats, in microvolts. Its shorter side is the channels.
 * Nothing in the file is evaluated, and pickled objects are refused.
 */
export function parseNpy(file: Bytes, options: NpyOptions): ParsedSignals {
  checkOptions(options, { sampleRate: rule.positive, names: rule.texts });
  checkValue('sampleRate', options.sampleRate, rule.positive);
  const bytes = toBytes(file);
  if (bytes.length < 12 || bytes[0] !== 0x93 || latin1(bytes.subarray(1, 6)) !== 'NUMPY') {
    throw invalidFile('This is not a .npy file: it does not begin as one.');
  }
  const view = viewOf(bytes);
  const start = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  if (start > bytes.length) throw invalidFile('The file is cut short: it ends within its header.');
  const header = latin1(bytes.subarray(10, start));
  const type = /['"]descr['"]: *['"]([<>])f([48])['"]/.exec(header);
  if (!type) throw invalidFile("The array must hold float32 or float64. Save it again after astype('float32').");
  const shape = /['"]shape['"]: *\((\d+)L?, *(\d+)L?,? *\)/.exec(header);
  if (!shape) throw invalidFile('The array must have two dimensions: channels and samples.');
  const [rows, columns, width] = [shape[1], shape[2], type[2]].map(Number);
  if (rows * columns === 0 || bytes.length - start !== rows * columns * width) {
    throw invalidFile(
      `The file is cut short, or its header is wrong: it declares ${rows} × ${columns} values, and holds ${plural(bytes.length - start, 'byte')}.`,
    );
  }

  const strides = /['"]fortran_order['"]: *True/.test(header) ? [width, width * rows] : [width * columns, width];
  const [step, stride] = rows <= columns ? strides : strides.toReversed();
  const [count, length] = [Math.min(rows, columns), Math.max(rows, columns)];
  const { sampleRate, names = Array.from({ length: count }, (_, i) => String(i + 1)) } = options;
  if (names.length !== count)
    throw invalidFile(`The array has ${plural(count, 'channel')}, but there are ${plural(names.length, 'name')}.`);
  const little = type[1] === '<';
  const signals = names.map((_, i) =>
    readSamples(view, width === 4 ? 'float32' : 'float64', { at: start + i * step, stride, length, scale: 1, little }),
  );
  return { channels: [...names], sampleRate, signals, events: [], gaps: [], leftOut: [], ignored: [] };
}
