// Which two conditions to compare, and which comes first. The order of the rows says nothing of that.

import { type Label, TheoremkitError } from '@theoremkit/core';
import { labelToNumber } from '@theoremkit/core/internal/table';
import { quote, quoteList } from '@theoremkit/core/internal/text';
import { indexByName, nameKey } from '../results/columns.js';

const EARLIER = /^(before|pre|old|base|baseline|control|original|plain|false|no|off)$/i;
const LATER = /^(after|post|new|treatment|treated|true|yes|on)$/i;

/** The indices of `before` and `after` in `labels`. */
export function findSides(labels: readonly Label[], { before, after }: { before?: Label; after?: Label }): number[] {
  const indexOf = indexByName(labels);
  const refusal = (fault: string): TheoremkitError =>
    new TheoremkitError('INVALID_OPTION', `${fault} The conditions are ${quoteList(labels)}.`);
  const [first, second] = Object.entries({ before, after }).map(([option, label]) => {
    const code = label === undefined ? undefined : indexOf.get(nameKey(label));
    if (code !== undefined || (label === undefined && labels.length === 2)) return code;
    throw refusal(
      label === undefined ? `Give \`${option}\`.` : `There is no condition ${quote(label)} for \`${option}\`.`,
    );
  });
  const from = first ?? (second === undefined ? earlierOf(labels) : Number(second === 0));
  if (from === undefined) throw refusal('The names do not say which condition comes first: give `before`.');
  if (from === second) throw refusal('`before` and `after` must differ.');
  return [from, second ?? 1 - from];
}

function earlierOf(labels: readonly Label[]): number | undefined {
  const numbers = labels.map((label) => labelToNumber(label));
  const words = labels.map(nameKey).map((word) => Number(LATER.test(word)) - Number(EARLIER.test(word)));
  const [one, other] = numbers.some(Number.isNaN) ? words : numbers;
  return one === other ? undefined : Number(other < one);
}
