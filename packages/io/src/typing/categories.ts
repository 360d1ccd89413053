import type { CategoricalColumn, Label } from '@theoremkit/core';
import { foldCaseAndSpacing, MISSING_CODE } from '@theoremkit/core/internal/table';
import { plural, quote } from '@theoremkit/core/internal/text';
import { Dictionary } from '../cells/dictionary.js';
import type { ReadContext } from '../context.js';
import type { ColumnProfile } from './column-profile.js';
import { AMBIGUOUS_WORDS, missingTest } from './missing.js';
import { looksLikeDate } from './parse-date.js';
import { looksNumeric } from './parse-number.js';
import { schemaMatcher, toBoolean } from './schema-labels.js';
import { foldPunctuation, tidy } from './spelling.js';

/** Among more categories than this, as in free text, near duplicates are to be expected. */
const MOST_COMPARED = 1000;
const SALES_REGION = /^(EMEA|APAC|LATAM)$/;
const YES_OR_NO = /^(y|yes|n|no|t|true|f|false)$/i;

/** One label for each distinct text of a column; `null` is missing. */
type Labels = (Label | null)[];

/** `missingTokens` are those that the file's columns of numbers and dates use for missing. */
export function toCategoricalColumn(
  profile: ColumnProfile,
  missingTokens: ReadonlySet<string>,
  context: ReadContext,
): CategoricalColumn {
  const { name, schema } = profile;
  const { options, warnings } = context;
  const { codes, texts } = profile.column.asWritten();
  const known = schema?.categories ?? [];
  const isMissing = missingTextTest(profile, texts, missingTokens, context);
  let labels: Labels = texts.map((text) => {
    const tidied = tidy(text);
    if (isMissing(tidied)) return null;
    return options.exactText ? text : tidied;
  });

  if (known.length === 0 && labels.every((label) => label === null || toBoolean(String(label)) !== undefined)) {
    labels = labels.map((label) => (label === null ? null : (toBoolean(String(label)) as boolean)));
  } else if (profile.holdsCodes && !profile.isDeclaredText && !schema) {
    labels = asNumbersIfLossless(labels);
  } else {
    if (known.length > 0) {
      const match = schemaMatcher(known, options);
      labels = labels.map((label, i) => (label === null ? null : match(texts[i], String(label))));
    }
    if (!options.exactText && (!profile.holdsCodes || known.length > 0))
      mergeSpellings(name, labels, known, codes, warnings);
  }

  const column = recode(name, codes, labels);
  if (!options.exactText) reportNearDuplicates(column, known, warnings);
  return column;
}

/** Whole codes count as written too if all end in `.0`, which is what pandas makes of a column with missing values. */
function asNumbersIfLossless(labels: Labels): Labels {
  const spells = (ending: string): boolean =>
    labels.every((label) => label === null || (Number.isFinite(Number(label)) && Number(label) + ending === label));
  return spells('') || spells('.0') ? labels.map((label) => (label === null ? null : Number(label))) : labels;
}

/**
 * Like the usual test, but a model's own categories are never missing, nor are words that are likelier to be values.
 */
function missingTextTest(
  profile: ColumnProfile,
  texts: readonly string[],
  missingTokens: ReadonlySet<string>,
  { options, warnings }: ReadContext,
): (text: string) => boolean {
  const isMissing = missingTest(options);
  const given = options.missing?.map((word) => word.trim()) ?? [];
  const kept = new Set(profile.schema?.categories?.filter((label) => typeof label === 'string' && isMissing(label)));
  for (const word of given) kept.delete(word);

  const words = profile.schema ? [] : profile.missingTokens.filter((word) => word !== '' && !given.includes(word));
  for (const word of words.filter((word) => profile.isDeclaredText || AMBIGUOUS_WORDS.includes(word))) {
    const values = texts.filter((text) => !isMissing(text.trim()));
    const areCodes = values.length > 1 && values.every((text) => /^[A-Z]{2}$/.test(text));
    const isCode = word === 'NA' && (areCodes || values.some((text) => SALES_REGION.test(text)));
    const isPlainlyMissing = values.every((text) => YES_OR_NO.test(text) || looksNumeric(text) || looksLikeDate(text));
    if (!profile.isDeclaredText && !isCode && (isPlainlyMissing || (missingTokens.has(word) && !profile.holdsCodes)))
      continue;
    const found = `Column ${quote(profile.name)} has ${quote(word)}`;
    if (isCode || profile.holdsCodes || profile.table.typing) {
      kept.add(word);
      warnings.push(`${found}, which was kept as a category. If it marks a gap, add it to \`missing\`.`);
    } else {
      warnings.push(`${found}, which was taken for missing. To keep it, name the column in \`categorical\`.`);
    }
  }
  return (text) => isMissing(text) && !kept.has(text);
}

/** Gives texts that differ only in case or spacing one spelling: the model's, or else the commonest. */
function mergeSpellings(
  name: string,
  labels: Labels,
  known: readonly Label[],
  codes: Int32Array,
  warnings: string[],
): void {
  const groups = new Dictionary();
  const groupOf = (label: Label | null): number =>
    typeof label === 'string' ? groups.codeOf(foldCaseAndSpacing(label)) : -1;
  const counts = countCodes(codes, labels.length);
  const spellings: Labels = [];
  const weights: number[] = [];
  const offer = (label: Label | null, weight: number): number => {
    const group = groupOf(label);
    if (group >= 0 && weight > (weights[group] ?? 0)) [spellings[group], weights[group]] = [label, weight];
    return group;
  };
  for (const label of known) offer(label, Infinity);
  // On a tie, full-width letters give way to ordinary ones.
  const labelGroups = Int32Array.from(labels, (label, i) =>
    offer(label, counts[i] - (/[！-～]/.test(String(label)) ? 0.5 : 0)),
  );

  const isKnown = new Set<Label | null>(known);
  const examples: string[] = [];
  let mergedCount = 0;
  labelGroups.forEach((group, i) => {
    if (group < 0 || labels[i] === spellings[group] || isKnown.has(labels[i])) return;
    if (mergedCount++ < 3) examples.push(`${quote(labels[i])} as ${quote(spellings[group])}`);
    labels[i] = spellings[group];
  });
  if (mergedCount === 0) return;
  const more = mergedCount > examples.length ? ` and ${plural(mergedCount - examples.length, 'more spelling')}` : '';
  warnings.push(
    `Column ${quote(name)} has categories that differ only in case or spacing. Read ${examples.join(', ')}${more}. To keep them apart, set \`exactText\`.`,
  );
}

function countCodes(codes: Int32Array, size: number): Int32Array {
  const counts = new Int32Array(size);
  for (let row = 0; row < codes.length; row++) if (codes[row] !== MISSING_CODE) counts[codes[row]]++;
  return counts;
}

/** Rewrites `codes` in place, from indices into `labels` to indices into its distinct values. */
function recode(name: string, codes: Int32Array, labels: Labels): CategoricalColumn {
  const distinct = new Dictionary();
  const categories: Label[] = [];
  const newCodes = Int32Array.from(labels, (label) => {
    if (label === null) return MISSING_CODE;
    const code = distinct.codeOf(`${(typeof label)[0]}${label}`);
    if (code === categories.length) categories.push(label);
    return code;
  });
  if (categories.length < labels.length) {
    for (let row = 0; row < codes.length; row++) if (codes[row] !== MISSING_CODE) codes[row] = newCodes[codes[row]];
  }
  return { name, kind: 'categorical', codes, categories };
}

function reportNearDuplicates(
  { name, categories }: CategoricalColumn,
  known: readonly Label[],
  warnings: string[],
): void {
  if (categories.length + known.length > MOST_COMPARED) return;
  const seen = new Map(known.map((label) => [foldPunctuation(String(label)), label]));
  for (const label of categories.filter((category) => !known.includes(category))) {
    const key = foldPunctuation(String(label));
    if (seen.has(key)) {
      warnings.push(
        `In column ${quote(name)}, ${quote(label)} is nearly ${quote(seen.get(key))}, but counts as another category.`,
      );
      return;
    }
    seen.set(key, label);
  }
}
