// Control characters drive terminals, and bidirectional overrides reorder the text around them.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const LONGEST_QUOTED = 60;

/** `text` with every character that could act rather than show spelt out, as in `\u001b`. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Any value as it should appear in a message: short, on one line, with text in quotes. */
export function quote(value: unknown): string {
  if (typeof value === 'string') {
    return printable(JSON.stringify(value.length > LONGEST_QUOTED ? `${value.slice(0, LONGEST_QUOTED)}…` : value));
  }
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return printable(String(value));
  if (value instanceof Date) return 'a date';
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return 'an array';
  const kind = kindOfObject(value);
  return ['Map', 'Set', 'Promise'].includes(kind) ? `a ${kind}` : 'an object';
}

/** `Map`, `Date` and so on for the built-in kinds, and otherwise `Object`. */
export function kindOfObject(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** The first few of `values`, quoted, and how many more there are. */
export function quoteList(values: readonly unknown[], most = 12): string {
  const shown = values.slice(0, most).map(quote).join(', ');
  return values.length > most ? `${shown} and ${values.length - most} more` : shown;
}

/** A count with its noun, as in `1 row` or `48,842 rows`. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** A count or a sum of weights, with thousands separators. Avoids `Intl`, which is slow to start. */
export function formatCount(count: number): string {
  if (count < 999.5) return String(Number(count.toPrecision(3)));
  return groupThousands(String(Math.round(count)));
}

/** A measured number, to three digits of itself or, if that takes more, of the `spread` of those beside it. */
export function formatQuantity(value: number, spread = 0): string {
  const size = Math.abs(value);
  if (size === 0) return '0';
  const lastDigit = Math.floor(Math.log10(Math.min(size, spread || size))) - 2;
  // From a trillion on, whole numbers are too long to read.
  const isVast = size >= 1e12 && lastDigit > 0;
  const digits = Math.min(15, Math.floor(Math.log10(size)) - (isVast ? lastDigit : Math.min(0, lastDigit)) + 1);
  const rounded = Number(value.toPrecision(digits));
  return isVast ? rounded.toExponential() : String(rounded).replace(/\d+/, groupThousands);
}

function groupThousands(digits: string): string {
  return digits.replace(/\B(?=(\d{3})+$)/g, ',');
}

/** A share between 0 and 1 as a percentage with one decimal. */
export function formatPercent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}
