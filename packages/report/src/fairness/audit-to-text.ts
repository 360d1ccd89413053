import { plural } from '@theoremkit/core/internal';
import { describeRows } from '../describe-rows.js';
import { groupTables } from './group-tables.js';
import type { AuditResult } from './result.js';
import { scoreLines } from './score-items.js';
import { groupsToText, subgroupsToText } from './tables-to-text.js';
import { describeChance, describeColumns, describeLimit, describeProof, describeTreatment } from './wording.js';

const MOST_GROUPS = 12;

/** The worst subgroup in words, the next worst, and the tables of each column and of the first intersection. */
export function auditResultToText(result: AuditResult): string {
  const [worst] = result.subgroups;
  const name = worst && ('items' in worst ? scoreLines(worst) : worst.text);
  const finding = [
    worst && `Worst subgroup${result.optimal ? '' : ' found'}: ${name}\n${describeTreatment(worst, result)}`,
    [describeProof(result), describeLimit(result)].filter(Boolean).join(' '),
    describeChance(result),
  ];
  const all = groupTables(result, MOST_GROUPS);
  const tables = all.slice(0, result.protected.length + 1);
  const notes = [
    tables.some(({ groups }) => groups.some(({ small }) => small)) &&
      '* Fewer than 30 people, so its rates say little.',
    all.length > tables.length &&
      `The HTML and JSON forms have ${plural(all.length - tables.length, 'more table')}, and intervals.`,
  ];
  return [
    `${describeRows(result)}. ${describeColumns(result)}`,
    finding.filter(Boolean).join('\n'),
    ...('searched' in result ? subgroupsToText(result) : []),
    ...tables.map((table) => groupsToText(table, result.weighted)),
    notes.filter(Boolean).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
