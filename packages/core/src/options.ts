import { TheoremkitError } from './errors.js';
import { nearestName } from './nearest-name.js';
import { quote } from './text.js';

/** What one option accepts, and how to say so after "must be". */
export interface OptionRule {
  readonly expected: string;
  accepts(value: unknown): boolean;
  /** Keeps refused text out of the message, which may end up in a log. */
  readonly secret?: boolean;
}

/** One rule for every option, so that the compiler catches an option that is added without its check. */
export type OptionRules<Options> = { readonly [Name in keyof Required<Options>]: OptionRule };

/** Refuses unknown options and wrong values. An option set to `undefined` counts as not given. */
export function checkOptions<Options extends object>(options: Options, rules: OptionRules<Options>): void {
  if (!isRecord(options)) {
    throw new TheoremkitError('INVALID_OPTION', `The options must be an object, got ${quote(options)}.`);
  }
  const names = Object.keys(rules);
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!names.includes(name)) {
      const nearest = nearestName(name, names);
      const hint = nearest ? `Did you mean \`${nearest}\`?` : `The options are ${names.join(', ')}.`;
      throw new TheoremkitError('INVALID_OPTION', `Unknown option ${quote(name)}. ${hint}`);
    }
    checkValue(name, value, rules[name as keyof Options]);
  }
}

export function checkValue(name: string, value: unknown, { accepts, expected, secret }: OptionRule): void {
  if (accepts(value)) return;
  const found = secret && typeof value === 'string' ? 'other text' : quote(value);
  throw new TheoremkitError('INVALID_OPTION', `\`${name}\` must be ${expected}, got ${found}.`);
}

/** True for an object with named fields, as opposed to an array, a typed array or `null`. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !isList(value);
}

/** True for an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function bounded(noun: string, isKind: (value: unknown) => boolean, least: number, most: number): OptionRule {
  return {
    expected: most === Infinity ? `${noun} of at least ${least}` : `${noun} from ${least} to ${most}`,
    accepts: (value) => isKind(value) && (value as number) >= least && (value as number) <= most,
  };
}

/** The building blocks of {@link OptionRules}. */
export const rule = {
  integer: (least: number, most = Infinity): OptionRule => bounded('a whole number', Number.isInteger, least, most),
  number: (least: number, most = Infinity): OptionRule => bounded('a number', Number.isFinite, least, most),
  oneOf: (...choices: readonly unknown[]): OptionRule => ({
    expected: choices.map(quote).join(' or '),
    accepts: (value) => choices.includes(value),
  }),
  either: (...rules: readonly OptionRule[]): OptionRule => ({
    expected: rules.map(({ expected }) => expected).join(' or '),
    accepts: (value) => rules.some(({ accepts }) => accepts(value)),
  }),
  boolean: { expected: 'true or false', accepts: (value) => typeof value === 'boolean' },
  text: { expected: 'text', accepts: (value) => typeof value === 'string' },
  texts: {
    expected: 'an array of strings',
    accepts: (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
  },
  column: {
    expected: 'a column name or an array of values',
    accepts: (value) => typeof value === 'string' || isList(value),
  },
  callback: { expected: 'a function', accepts: (value) => typeof value === 'function' },
  confidence: {
    expected: 'a number between 0 and 1, such as 0.95',
    accepts: (value) => typeof value === 'number' && value > 0 && value < 1,
  },
  positive: {
    expected: 'a number above 0',
    accepts: (value) => Number.isFinite(value) && (value as number) > 0,
  },
  signal: { expected: 'an AbortSignal', accepts: (value) => value instanceof AbortSignal },
  seed: { expected: 'a whole number', accepts: Number.isSafeInteger },
} satisfies Record<string, OptionRule | ((...parameters: never[]) => OptionRule)>;
