import type { Lines } from '../lines.js';
import type { Reading } from '../readings.js';
import { DIALECTS, type Dialect, PORTABLE } from './dialects.js';
import { isAmong, textToSql } from './literals.js';

export interface FoldedText {
  readonly lines: Lines;
  /** What the folded text may be for each label. */
  readonly spellings: Reading['spellings'];
  /** Holds for a cell that may be a label in a mix of cases that is not listed. */
  readonly doubt?: string;
  /** Holds for a cell that may be a label in full-width letters, where these are not matched. */
  readonly isWide?: string;
}

type Replacement = readonly [from: string, to: string];

export const EAST_ASIAN = /[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]/;
/** Before 3.46, SQLite parses only about 30 nested calls. These many fit around the spacing, or in a step of their own. */
const [SHORT_CHAIN, LONG_CHAIN] = [3, 14];

/**
 * Text in lower case with single spaces. What no database can normalise is listed as more spellings instead.
 * `isEastAsian` matches full-width letters, which would only clutter other models.
 */
export function foldText(text: string, reading: Reading, dialect: Dialect, isEastAsian: boolean): FoldedText {
  // Without a dialect these stand in the SQL as they are, where a carriage return would not survive.
  const blanks = `\t\n\u00a0\u202f${dialect === PORTABLE ? '' : '\r'}${isEastAsian ? '\u3000' : ''}`;
  const spacing = [...blanks, '    ', '  ', '  '].map((blank): Replacement => [blank, ' ']);
  spacing.unshift(['\u200b', '']);
  // SQLite cannot nest enough calls to narrow each letter, so there whole cells are listed.
  const listsWide = isEastAsian && (dialect === PORTABLE || dialect === DIALECTS.sqlite);
  const asWritten = (label: unknown): string =>
    spacing.reduce((value, [from, to]) => value.replaceAll(from, to), String(label));
  const spell = (casesOf: (form: string) => string[]): Reading['spellings'] => {
    const taken = new Set<string>();
    return new Map(
      Array.from(reading.spellings, ([label, texts]) => {
        const forms = [...texts, asWritten(label)]
          .flatMap((form) => [form, form.normalize('NFD'), ...(listsWide ? [widen(form)] : [])])
          .flatMap(casesOf)
          .map((form) => form.replaceAll('ς', 'σ'));
        return [label, forms.filter((form) => !taken.has(form) && taken.add(form))];
      }),
    );
  };
  const spellings = spell((form) => [form.toLowerCase()]);
  const forms = [...spellings.values()].flat();
  const alphabet = [...new Set(forms.join(''))];

  // Databases differ on the dotted capital I and the final sigma, and some lower only ASCII.
  const dotted: Replacement[] = forms.some((form) => form.includes('i\u0307')) ? [['İ', 'i\u0307']] : [];
  const sigma: Replacement[] = alphabet.includes('σ') ? [['ς', 'σ']] : [];
  const wideForms = (letters: readonly string[]): string[] =>
    [...new Set(letters.flatMap((letter) => [letter, letter.toUpperCase()]))]
      .filter((one) => /^[!-~]$/.test(one))
      .map(widen);
  const narrowing = (isEastAsian && !listsWide ? wideForms(alphabet) : [])
    .filter((wide) => !dialect.lowersUnicode || wide === wide.toLowerCase())
    .map((wide): Replacement => [wide, wide.normalize('NFKC').toLowerCase()]);
  const capitals = (dialect.lowersUnicode ? [] : alphabet)
    .map((letter): Replacement => [letter.toUpperCase(), letter])
    .filter(([capital, letter]) => letter > '~' && capital !== letter && capital.toLowerCase() === letter)
    .concat(narrowing);
  const initials = isEastAsian
    ? []
    : wideForms(forms.map((form) => form.charAt(0)).filter((first) => /\w/.test(first)));
  const initial = `${dialect === DIALECTS.sqlserver ? 'SUBSTRING' : 'SUBSTR'}(${text}, 1, 1)`;
  const isWide = initials.length > 0 ? isAmong(initial, initials, dialect) : undefined;

  const replace = (value: string, pairs: readonly Replacement[]): string =>
    pairs.reduce((inner, [from, to]) => `REPLACE(${inner}, ${dialect.literal(from)}, ${dialect.literal(to)})`, value);
  const lowered = replace(`LOWER(TRIM(${replace(text, [...spacing, ...dotted])}))`, sigma);
  if (capitals.length <= SHORT_CHAIN || dialect === DIALECTS.mysql)
    return { lines: [replace(lowered, capitals)], spellings, isWide };

  const { bind } = dialect;
  if (bind) {
    const inSteps = (value: string, pairs: readonly Replacement[]): Lines =>
      pairs.length === 0
        ? [value]
        : bind([[`part${pairs.length}`, [value]]], (prefix) =>
            inSteps(replace(`${prefix}part${pairs.length}`, pairs.slice(0, LONG_CHAIN)), pairs.slice(LONG_CHAIN)),
          );
    return { lines: inSteps(lowered, capitals), spellings, isWide };
  }

  // With no steps to be had, list the usual cases as SQLite lowers them, and refuse what could be another.
  const usual = spell((form) => [form.toLowerCase(), ...usualCases(form).map(lowerAscii)]);
  const [small, all] = [alphabet, [...alphabet, ...capitals.map(([capital]) => capital)]].map((letters) =>
    textToSql(letters.join(''), dialect),
  );
  const lengths = [...new Set(forms.map((form) => String([...form].length)))];
  const doubt = [
    `LTRIM(${lowered}, ${small}) <> ''`,
    `LTRIM(${lowered}, ${all}) = ''`,
    isAmong(`LENGTH(${lowered})`, lengths, dialect),
    `NOT ${isAmong(lowered, [...usual.values()].flat(), dialect)}`,
  ].join(' AND ');
  return { lines: [lowered], spellings: usual, doubt, isWide };
}

function widen(text: string): string {
  return text.replace(/[!-~]/g, (narrow) => String.fromCharCode(narrow.charCodeAt(0) + 0xfee0));
}

function usualCases(text: string): string[] {
  const upper = (part: string): string => part.replace(/[^ß]/gu, (letter) => letter.toUpperCase());
  return [text, upper(text), text.replace(/^./u, upper), text.replace(/(?<!\p{L})\p{L}/gu, upper)];
}

function lowerAscii(text: string): string {
  return text.replace(/[A-Zİ]/g, (capital) => capital.toLowerCase());
}
