import { TheoremkitError } from '@theoremkit/core';
import { quote } from '@theoremkit/core/internal/text';

export type Bytes = Uint8Array | ArrayBuffer;

export function invalidFile(message: string): TheoremkitError {
  return new TheoremkitError('INVALID_FILE', message);
}

export function toBytes(bytes: Bytes, name = 'The file'): Uint8Array {
  if (bytes instanceof Uint8Array) return bytes;
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  // Not quoted: a file's text may name the patient.
  const found = typeof bytes === 'string' ? 'text' : quote(bytes);
  throw new TheoremkitError('INVALID_DATA', `${name} must be a Uint8Array or an ArrayBuffer, got ${found}.`);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function latin1(bytes: Uint8Array): string {
  return new TextDecoder('latin1').decode(bytes);
}

const MICROVOLTS = new Map(Object.entries({ '': 1, v: 1e6, mv: 1e3, uv: 1, nv: 1e-3 }));

/** The microvolts in one `unit`, if it is a voltage. No unit means microvolts. */
export function microvoltsIn(unit: string): number | undefined {
  // µ as Latin-1 has it, as Greek, and in UTF-8, Shift JIS and code page 437 read as Latin-1.
  const plain = unit.trim().replace(/^(µ|μ|Âµ|Î¼|[ƒ\x83]Ê|æ|micro)/i, 'u');
  return MICROVOLTS.get(
    plain
      .toLowerCase()
      .replace('milli', 'm')
      .replace(/volts?$/, 'v'),
  );
}

/** One channel of `length` samples that lie `stride` bytes apart. Floats that need no change are not copied. */
export function readSamples(
  view: DataView,
  type: 'int16' | 'int32' | 'float32' | 'float64',
  { at, stride, length, scale, little }: { at: number; stride: number; length: number; scale: number; little: boolean },
): Float32Array | Float64Array {
  const offset = view.byteOffset + at;
  if (type === 'float32' && stride === 4 && scale === 1 && little && offset % 4 === 0) {
    return new Float32Array(view.buffer, offset, length);
  }
  const samples = type === 'int16' || type === 'float32' ? new Float32Array(length) : new Float64Array(length);
  if (type === 'int16') for (let t = 0; t < length; t++) samples[t] = scale * view.getInt16(at + t * stride, little);
  else if (type === 'int32')
    for (let t = 0; t < length; t++) samples[t] = scale * view.getInt32(at + t * stride, little);
  else if (type === 'float32')
    for (let t = 0; t < length; t++) samples[t] = scale * view.getFloat32(at + t * stride, little);
  else for (let t = 0; t < length; t++) samples[t] = scale * view.getFloat64(at + t * stride, little);
  return samples;
}
