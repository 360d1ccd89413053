import { checkOptions, formatCount } from '@theoremkit/core/internal';
import { describeRows } from '../describe-rows.js';
import { markup } from '../markup.js';
import { headlineFigures, PAGE_RULES, type PageOptions, page, section, warningList } from '../page.js';
import { groupsToHtml } from './groups-to-html.js';
import { methodSection } from './method.js';
import type { AuditResult } from './result.js';
import { subgroupsToHtml } from './subgroups-to-html.js';
import {
  describeChance,
  describeColumns,
  describeLimit,
  describeProof,
  describeYes,
  formatValue,
  MEASURES,
} from './wording.js';

/** A self-contained page with the worst subgroups, the tables of groups and the method. */
export function auditResultToHtml(result: AuditResult, options: PageOptions = {}): string {
  checkOptions(options, PAGE_RULES);
  const { value, optimal, gamma, fair } = result;
  const pValue = 'pValue' in result ? result.pValue : null;
  const verdict = fair === null ? 'unsettled' : ['over', 'within'][Number(fair)];
  return page(`Fairness audit of ${describeYes(result.outcome)}`, [
    markup`<p>${describeRows(result)}${options.source && ` of ${options.source}`}. ${describeColumns(result)}</p>\n`,
    headlineFigures([
      [`largest ${MEASURES[result.measure].name}${optimal ? '' : ' found'}`, formatValue(value, gamma)],
      ...(gamma === null ? [] : [[`the limit γ = ${gamma}`, verdict] as const]),
      ...(pValue === null ? [] : [['p-value', String(Number(pValue.toPrecision(2)))] as const]),
      ['rows', formatCount(result.rows)],
    ]),
    warningList(result.warnings),
    section(
      'The subgroups that differ most',
      [describeProof(result), describeLimit(result), describeChance(result)].filter(Boolean).join(' '),
      subgroupsToHtml(result),
    ),
    groupsToHtml(result, result),
    methodSection(result),
  ]);
}
