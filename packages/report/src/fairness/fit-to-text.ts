import { textTable } from '../text-table.js';
import { findingTables } from './findings-wording.js';
import {
  changeRows,
  changeTables,
  contextOf,
  describeProofs,
  fitDetails,
  fitHeadline,
  frontierRows,
  NOT_SIZEABLE,
  ruleRows,
} from './fit-wording.js';
import { groupLabel } from './group-tables.js';
import type { FairFitResult } from './result.js';

const MOST_GROUPS = 12;
const MOST_FINDINGS = 3;

/** What the model does to the groups, the model, the groups' rates before and after, and what is proved. */
export function fairFitResultToText(result: FairFitResult): string {
  const [assumption, ...details] = fitDetails(result);
  const hint = result.certificate.adverse ? '' : ' If it is the bad one, give --adverse.';
  const tables = changeTables(result, MOST_GROUPS).slice(0, result.certificate.protected.length + 1);
  const findings = findingTables(result, contextOf(result)).map(({ rows }) =>
    textTable(rows.slice(0, 1 + MOST_FINDINGS)),
  );
  return [
    [fitHeadline(result), assumption + hint, ...details].join('\n'),
    String(result.model),
    result.rules && !result.constant && textTable(ruleRows(result)),
    ...tables.map((groups) => textTable(changeRows(groups, groupLabel))),
    tables.flat().some(({ sizeable }) => !sizeable) && NOT_SIZEABLE,
    !result.constant &&
      (findings.length > 0
        ? 'The strongest gaps that remain in its predictions, against everyone else:'
        : 'No gap that remains in its predictions is beyond chance.'),
    ...findings,
    describeProofs(result).join('\n'),
    result.frontier && textTable(frontierRows(result)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
