// A number in everyday notation is stored as its value and one byte, its form, from which its exact
// spelling can be rebuilt. So no text is kept for a column that may yet turn out not to be numeric.
//
//   form:  | typed | style (2 bits) | decimals (5 bits) |

import { COMMA, LOWER_E, MINUS, NINE, PLUS, POINT, UPPER_E, ZERO } from '../bytes/ascii.js';

export const DECIMALS = 0b1_1111;
export const STYLE = 0b11 << 5;
export const COMMA_STYLE = 1 << 5;
const LOWER_E_STYLE = 2 << 5;
const UPPER_E_STYLE = 3 << 5;
/** The file's format says that this is a number, so decimal marks do not come into it. */
export const TYPED = 1 << 7;

// Forms with more decimals than any plain number has.
export const SHORTEST = TYPED | 29;
export const WORD = 30;
export const EMPTY = 31;

/** Every integer of this many digits is a double, as is every power of ten up to the 22nd. */
const EXACT_DIGITS = 15;
const MOST_DIGITS = 19;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * Reads text such as `-12`, `3.50`, `3,50` or `1.5e-07` into `values[row]`, correctly rounded, and returns its form.
 * Returns {@link WORD} for all text that {@link spellNumber} could not give back.
 */
export function readPlainNumber(
  bytes: Uint8Array,
  start: number,
  end: number,
  values: Float64Array,
  row: number,
): number {
  const negative = bytes[start] === MINUS;
  const first = negative ? start + 1 : start;
  let at = first;
  let mantissa = 0;
  for (; at < end && isDigit(bytes[at]); at++) mantissa = mantissa * 10 + (bytes[at] - ZERO);
  const whole = at - first;
  if (whole === 0 || whole > EXACT_DIGITS || (whole > 1 && bytes[first] === ZERO)) return WORD;

  let form = 0;
  let tail = 0;
  let tailDigits = 0;
  if (at < end && (bytes[at] === POINT || bytes[at] === COMMA)) {
    const mark = at++;
    for (; at < end && mantissa < 1e14 && isDigit(bytes[at]); at++) mantissa = mantissa * 10 + (bytes[at] - ZERO);
    for (; at < end && isDigit(bytes[at]); at++, tailDigits++) tail = tail * 10 + (bytes[at] - ZERO);
    const decimals = at - mark - 1;
    if (decimals === 0 || decimals >= POWERS_OF_TEN.length || tailDigits > MOST_DIGITS - EXACT_DIGITS) return WORD;
    form = bytes[mark] === COMMA ? COMMA_STYLE | decimals : decimals;
  }

  let scale = form & DECIMALS;
  if (at < end) {
    if (whole > 1 || form & STYLE || (bytes[first] === ZERO && mantissa > 0)) return WORD;
    const exponent = readExponent(bytes, at, end);
    scale -= exponent;
    if (!(scale >= 0 && scale < POWERS_OF_TEN.length) || (mantissa === 0 && exponent !== 0)) return WORD;
    form |= bytes[at] === LOWER_E ? LOWER_E_STYLE : UPPER_E_STYLE;
  }

  // The quotient of two exact doubles is correctly rounded (Clinger 1990).
  const divisor = POWERS_OF_TEN[scale];
  const value = tailDigits === 0 ? mantissa / divisor : divideLong(mantissa, POWERS_OF_TEN[tailDigits], tail, divisor);
  if (Number.isNaN(value) || (negative && value === 0)) return WORD;
  values[row] = negative ? -value : value;
  return form;
}

export function spellNumber(value: number, form: number): string {
  if (form === SHORTEST || form === 0) return String(value);
  const style = form & STYLE;
  if (style === 0) return value.toFixed(form & DECIMALS);
  if (style === COMMA_STYLE) return value.toFixed(form & DECIMALS).replace('.', ',');
  const text = value.toExponential(form & DECIMALS).replace(/(?<=[-+])(?=\d$)/, '0');
  return style === UPPER_E_STYLE ? text.toUpperCase() : text;
}

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= NINE;
}

/** An exponent as C's `printf` writes it, with a sign and two digits, or NaN. */
function readExponent(bytes: Uint8Array, at: number, end: number): number {
  if (end - at !== 4 || (bytes[at] !== LOWER_E && bytes[at] !== UPPER_E)) return NaN;
  if (!isDigit(bytes[at + 2]) || !isDigit(bytes[at + 3])) return NaN;
  const size = 10 * (bytes[at + 2] - ZERO) + (bytes[at + 3] - ZERO);
  if (bytes[at + 1] === PLUS) return size;
  return bytes[at + 1] === MINUS && size > 0 ? -size : NaN;
}

/**
 * (head × shift + tail) / divisor, for the 16 to 19 digits with which programs print doubles. The division is
 * corrected by its exact remainder. NaN if the rounding is too close to call or the double has other digits.
 */
function divideLong(head: number, shift: number, tail: number, divisor: number): number {
  const high = head * shift;
  const low = productError(head, shift) + tail;
  const estimate = high / divisor;
  const remainder = high - estimate * divisor - productError(estimate, divisor) + low;
  const correction = remainder / divisor;
  const value = estimate + correction * (1 + 1e-9);
  if (value !== estimate + correction * (1 - 1e-9)) return NaN;
  return Math.abs(remainder - (value - estimate) * divisor) < 0.499 ? value : NaN;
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
