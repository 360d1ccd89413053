import type { CategoricalColumn, Label } from '@theoremkit/core';
import { MISSING_CODE, plural, quote } from '@theoremkit/core/internal';
import { Dictionary } from '../cells/dictionary.js';
import type { ReadContext } from '../context.js';
import { missingTest } from './missing.js';
import { schemaMatcher, toBoolean } from './schema-labels.js';
import { foldCaseAndSpacing, foldPunctuation, tidy } from './spelling.js';
import type { Survey } from './survey.js';

/** Among more categories than this, as in free text, near twins are to be expected. */
const MOST_COMPARED = 1000;

/** One label for each distinct text of a column; `null` is missing. */
type Labels = (Label | null)[];

export function toCategoricalColumn(survey: Survey, context: ReadContext): CategoricalColumn {
  const { name, schema } = survey;
  const { options, warnings } = context;
  const { codes, texts } = survey.column.asWritten();
  const known = schema?.categories ?? [];
  const isMissing = missingTextTest(survey, texts, context);
  let labels: Labels = texts.map((text) => {
    const tidied = tidy(text);
    if (isMissing(tidied)) return null;
    return options.exactText ? text : tidied;
  });

  if (known.length === 0 && labels.every((label) => label === null || toBoolean(String(label)) !== undefined)) {
    labels = labels.map((label) => (label === null ? null : (toBoolean(String(label)) as boolean)));
  } else {
    if (known.length > 0) {
      const match = schemaMatcher(known, options);
      labels = labels.map((label, i) => (label === null ? null : match(texts[i], String(label))));
    }
    if (!options.exactText) mergeSpellings(name, labels, known, codes, warnings);
  }

  const column = recode(name, codes, labels);
  if (!options.exactText) reportNearTwins(column, known, warnings);
  return column;
}

/** Like the usual test, but a model's own categories are never missing, nor is NA among two-letter codes. */
function missingTextTest(
  { name, schema }: Survey,
  texts: readonly string[],
  { options, warnings }: ReadContext,
): (text: string) => boolean {
  const isMissing = missingTest(options);
  const kept = new Set(schema?.categories?.filter((label) => typeof label === 'string' && isMissing(label)));
  for (const word of options.missing ?? []) kept.delete(word.trim());
  if (
    !schema &&
    !options.missing?.includes('NA') &&
    texts.includes('NA') &&
    areTwoLetterCodes(texts.filter((text) => !isMissing(text)))
  ) {
    warnings.push(
      `Column ${quote(name)} holds two-letter codes, so "NA" was kept as one. If it marks a gap, add it to \`missing\`.`,
    );
    kept.add('NA');
  }
  return (text) => isMissing(text) && !kept.has(text);
}

function areTwoLetterCodes(texts: readonly string[]): boolean {
  return texts.length > 1 && texts.every((text) => /^[A-Z]{2}$/.test(text));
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

function reportNearTwins({ name, categories }: CategoricalColumn, known: readonly Label[], warnings: string[]): void {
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
