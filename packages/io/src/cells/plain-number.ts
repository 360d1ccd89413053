// A number in everyday notation is stored as its value and one byte, its form, from which its exact
// spelling can be rebuilt. So no text is kept for a column that may yet turn out not to be numeric.
//
//   form:  | typed | style (2 bits) | decimals (5 bits) |

import { Byte } from '../bytes/ascii.js';

/** An enum for the same reason as {@link Byte}. */
export enum Form {
  Integer = 0,
  DecimalBits = 0b1_1111,
  Comma = 0b010_0000,
  LowerE = 0b100_0000,
  UpperE = 0b110_0000,
  StyleBits = Comma | LowerE,
  /** The file's format says that this is a number, so decimal marks do not come into it. */
  Typed = 0b1000_0000,
  // The rest claim more decimals than any plain number has.
  Word = 28,
  Empty = 29,
  Shortest = Typed | 30,
}

/** Every integer of 15 digits is a double, as is every power of ten up to the 22nd. */
enum Most {
  ExactDigits = 15,
  TailDigits = 4,
  Decimals = 22,
}

export const POWERS_OF_TEN = Float64Array.from({ length: Most.Decimals + 1 }, (_, power) => Number(`1e${power}`));

/**
 * Reads text such as `-12`, `3.50`, `3,50` or `1.5e-07` into `values[row]`, correctly rounded, and returns its form.
 * Returns {@link Form.Word} for all text that {@link spellNumber} could not give back.
 */
export function readPlainNumber(
  bytes: Uint8Array,
  start: number,
  end: number,
  values: Float64Array,
  row: number,
): number {
  const negative = bytes[start] === Byte.Minus;
  const first = negative ? start + 1 : start;
  let at = first;
  let mantissa = 0;
  for (; at < end; at++) {
    const digit = bytes[at] - Byte.Zero;
    if (digit < 0 || digit > 9) break;
    mantissa = mantissa * 10 + digit;
  }
  const whole = at - first;
  if (whole === 0 || whole > Most.ExactDigits || (whole > 1 && bytes[first] === Byte.Zero)) return Form.Word;
  if (at === end && !negative) {
    values[row] = mantissa;
    return Form.Integer;
  }

  let form: number = Form.Integer;
  let tail = 0;
  let tailDigits = 0;
  if (at < end && (bytes[at] === Byte.Point || bytes[at] === Byte.Comma)) {
    const mark = at++;
    for (; at < end; at++) {
      const digit = bytes[at] - Byte.Zero;
      if (digit < 0 || digit > 9) break;
      if (mantissa < 1e14) mantissa = mantissa * 10 + digit;
      else if (++tailDigits > Most.TailDigits) return Form.Word;
      else tail = tail * 10 + digit;
    }
    const decimals = at - mark - 1;
    if (decimals === 0 || decimals > Most.Decimals) return Form.Word;
    form = bytes[mark] === Byte.Comma ? Form.Comma | decimals : decimals;
  }

  let scale = form & Form.DecimalBits;
  if (at < end) {
    if (whole > 1 || form & Form.Comma || (bytes[first] === Byte.Zero && mantissa > 0)) return Form.Word;
    const exponent = readExponent(bytes, at, end);
    if (!(exponent <= scale && scale - exponent <= Most.Decimals) || (mantissa === 0 && exponent !== 0))
      return Form.Word;
    scale -= exponent | 0;
    form |= bytes[at] === Byte.LowerE ? Form.LowerE : Form.UpperE;
  }

  // The quotient of two exact doubles is correctly rounded (Clinger 1990).
  const divisor = POWERS_OF_TEN[scale];
  const value = tailDigits === 0 ? mantissa / divisor : divideLong(mantissa, POWERS_OF_TEN[tailDigits], tail, divisor);
  if (Number.isNaN(value) || (negative && value === 0)) return Form.Word;
  values[row] = negative ? -value : value;
  return form;
}

export function spellNumber(value: number, form: number): string {
  if (form === Form.Shortest || form === Form.Integer) return String(value);
  const style = form & Form.StyleBits;
  if (style === 0) return value.toFixed(form & Form.DecimalBits);
  if (style === Form.Comma) return value.toFixed(form & Form.DecimalBits).replace('.', ',');
  const text = value.toExponential(form & Form.DecimalBits).replace(/(?<=[-+])(?=\d$)/, '0');
  return style === Form.UpperE ? text.toUpperCase() : text;
}

function isDigit(byte: number): boolean {
  return byte >= Byte.Zero && byte <= Byte.Nine;
}

/** An exponent as C's `printf` writes it, with a sign and two digits, or NaN. */
function readExponent(bytes: Uint8Array, at: number, end: number): number {
  if (end - at !== 4 || (bytes[at] !== Byte.LowerE && bytes[at] !== Byte.UpperE)) return NaN;
  if (!isDigit(bytes[at + 2]) || !isDigit(bytes[at + 3])) return NaN;
  const size = 10 * (bytes[at + 2] - Byte.Zero) + (bytes[at + 3] - Byte.Zero);
  if (bytes[at + 1] === Byte.Plus) return size;
  return bytes[at + 1] === Byte.Minus && size > 0 ? -size : NaN;
}

/**
 * (head × shift + tail) / divisor, for the 16 to 19 digits with which programs print doubles. The division is
 * corrected by its exact remainder. NaN if the rounding is too close to call or the double has other digits.
 * Without it such numbers are kept as text first, and pandas' CSV of 2 million doubles takes nine times as long to read.
 */
function divideLong(head: number, shift: number, tail: number, divisor: number): number {
  const high = head * shift;
  const low = productError(head, shift) + tail;
  const estimate = high / divisor;
  const remainder = high - estimate * divisor - productError(estimate, divisor) + low;
  const correction = remainder / divisor;
  const value = estimate + correction * (1 + 1e-9);
  if (value !== estimate + correction * (1 - 1e-9)) return NaN;
  return Math.abs(remainder - (value - estimate) * divisor) < 0.5 - 1e-9 ? value : NaN;
}

/** What rounding drops from a × b, exactly (Dekker 1971). */
function productError(a: number, b: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function upperHalf(value: number): number {
  const scaled = value * (2 ** 27 + 1);
  return scaled - (scaled - value);
}
