import { type Markup, markup } from '../markup.js';
import { paragraphs } from './findings-to-html.js';
import type { AnyAudit } from './result.js';
import { describeSubgroupClass, MEASURES } from './wording.js';

/** How the figures were made and what they do not show, for a reader who did not run the program. */
export function methodSection(audit: AnyAudit, more: readonly string[] = [], withMeasure = true): Markup {
  const { name, definition } = MEASURES[audit.measure];
  const search =
    'searched' in audit
      ? 'A branch-and-bound search covers every such subgroup, so “proved” is exact for these rows.'
      : 'A local search and a mixed-integer programme look for the largest value. The upper bound covers all whole points up to ±1,000.';
  const chance =
    'pValue' in audit &&
    'The largest of many values is above 0 even by chance. Its p-value allows for that: it deals the same outcomes out at random and searches again. The range for the population uses Hoeffding’s inequality over all subgroups, which is cautious. It assumes independent rows, and decisions that were not fitted to them.';
  const texts = [
    ...more,
    'A finding is a group, or a combination of groups, that gets the good outcome less often than everyone else. They are searched exactly, and ranked by their binomial likelihood ratio. Once one is found its rows are set aside, so that the same harm is not listed again in slices. Its p-value is from Fisher’s exact test, multiplied up for all the subgroups that could have been picked, and its interval is widened in the same way.',
    `Rates have Wilson intervals. “Highest less lowest” has an interval that allows for its groups being picked as the extremes.${audit.weighted ? ' Rates are weighted.' : ''}`,
    withMeasure && `${name} is ${definition}. ${describeSubgroupClass(audit)} ${search}`,
    withMeasure && chance,
    'These figures describe differences in these rows. They do not show what causes them, and they are not a legal finding.',
  ];
  return markup`<section><h2>Method</h2>${paragraphs(texts)}</section>\n`;
}
