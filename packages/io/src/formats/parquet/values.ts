import type { FileMetaData, SchemaElement, SchemaTree } from 'hyparquet';
import { POWERS_OF_TEN } from '../../cells/plain-number.js';
import { NumberLiteral, type RawCell } from '../../cells/raw-table.js';
import { durationUnits } from './arrow-durations.js';

const PER_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

/** Turns what the parser returns into the value that was written, or `undefined` if a table has no such value. */
type Converter = (value: never) => RawCell;

/**
 * A converter for each field that needs one, by its name as in `home.floor`. Where the parser would lose digits or
 * give up, the field's annotation is taken out of `metadata`, so that it hands over what is stored.
 */
export function convertersOf(metadata: FileMetaData, root: SchemaTree, durations: string[]): Map<string, Converter> {
  const units = durationUnits(metadata);
  const converters = new Map<string, Converter>();
  const visit = ({ element, children, path }: SchemaTree): void => {
    if (element.repetition_type === 'REPEATED') return;
    for (const child of children) visit(child);
    const name = path.join('.');
    const perSecond = units.get(name);
    if (perSecond || element.converted_type === 'INTERVAL') durations.push(name);
    const convert = perSecond ? (ticks: bigint) => Number(ticks) / (3600 * perSecond) : converterOf(element);
    if (convert) converters.set(name, convert);
  };
  for (const child of root.children) visit(child);
  return converters;
}

function converterOf(element: SchemaElement): Converter | undefined {
  const { type, converted_type: old, logical_type: logical } = element;
  if (type === 'FLOAT') return (value: number) => shortest(value, 6, Math.fround);
  if (logical?.type === 'FLOAT16') return (value: number) => shortest(value, 3, roundToHalf);
  if (logical?.type === 'TIME' || old === 'TIME_MILLIS' || old === 'TIME_MICROS') {
    const unit = logical?.type === 'TIME' ? logical.unit : old === 'TIME_MILLIS' ? 'MILLIS' : 'MICROS';
    return (ticks: bigint | number) => clockTime(Number(ticks), PER_SECOND[unit]);
  }
  if (old !== 'INTERVAL' && old !== 'BSON' && old !== 'DECIMAL' && logical?.type !== 'DECIMAL') return undefined;
  Object.assign(element, { converted_type: undefined, logical_type: undefined });
  if (old === 'INTERVAL') return intervalHours;
  if (old === 'BSON') return () => undefined;
  const scale = logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0);
  return (stored: Uint8Array | bigint | number) => decimal(stored, scale);
}

/** The double with the fewest digits that `narrow` rounds to `value`: 0.7, and not 0.699999988079071. */
function shortest(value: number, safeDigits: number, narrow: (value: number) => number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const wholeDigits = Math.floor(Math.log10(Math.abs(value))) + 1;
  for (let digits = safeDigits; digits <= 9; digits++) {
    const power = POWERS_OF_TEN[digits - wholeDigits];
    const rounded = power ? Math.round(value * power) / power : Number(value.toPrecision(digits));
    if (narrow(rounded) === value) return rounded;
  }
  return value;
}

function roundToHalf(value: number): number {
  const step = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), -14) - 10);
  return Math.round(value / step) * step;
}

function clockTime(ticks: number, perSecond: number): string {
  const fraction = String(perSecond + (ticks % perSecond)).slice(1);
  const clock = new Date(1000 * Math.floor(ticks / perSecond)).toISOString().slice(11, 19);
  return `${clock}.${fraction}`.replace(/\.?0*$/, '');
}

/** Months, days and milliseconds. A month has no fixed length. */
function intervalHours(bytes: Uint8Array): number | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return view.getUint32(0) === 0 ? 24 * view.getUint32(4, true) + view.getUint32(8, true) / 3_600_000 : undefined;
}

function decimal(stored: Uint8Array | bigint | number, scale: number): RawCell {
  const append = (sum: bigint, byte: number): bigint => 256n * sum + BigInt(byte);
  const whole =
    stored instanceof Uint8Array ? BigInt.asIntN(8 * stored.length, stored.reduce(append, 0n)) : BigInt(stored);
  const digits = String(whole < 0n ? -whole : whole).padStart(Math.min(scale, 400) + 1, '0');
  const point = digits.length - scale;
  return new NumberLiteral(
    `${whole < 0n ? '-' : ''}${digits.slice(0, point)}.${digits.slice(point)}`.replace(/\.?0*$/, ''),
  );
}
