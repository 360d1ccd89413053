import { type Markup, markup } from '../markup.js';
import type { AnyAudit } from './result.js';
import { describeSubgroupClass, MEASURES } from './wording.js';

/** How the figures were made and what they do not show, for a reader who did not run the program. */
export function methodSection(audit: AnyAudit, more: readonly string[] = []): Markup {
  const { name, definition } = MEASURES[audit.measure];
  const search =
    'searched' in audit
      ? 'A branch-and-bound search covers every such subgroup, so “proved” is exact for these rows.'
      : 'A local search and a mixed-integer programme look for the worst. The upper bound covers all whole points up to ±1,000.';
  const chance =
    'pValue' in audit &&
    'The worst of many subgroups differs from the rest even by chance. The p-value allows for that: it deals the same outcomes out at random and searches again. The range for the population uses Hoeffding’s inequality over all subgroups, which is cautious. It assumes independent rows, and decisions that were not fitted to them.';
  const paragraphs = [
    ...more,
    `${name} is ${definition}.`,
    `${describeSubgroupClass(audit)} ${search}`,
    chance,
    `Rates have Wilson intervals. Those of the worst subgroups are a little too narrow, as they were picked for being extreme. “Highest less lowest” has an interval that allows for that.${audit.weighted ? ' Rates are weighted.' : ''}`,
    'These figures describe differences in these rows. They do not show what causes them, and they are not a legal finding. Whether a yes is the favourable outcome is for the reader to say.',
  ];
  return markup`<section><h2>Method</h2>${paragraphs.map((text) => text && markup`<p>${text}</p>\n`)}</section>\n`;
}
