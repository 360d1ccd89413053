// What the terminal and the page both say about a result.

import { checkOptions } from '@theoremkit/core/internal/options';
import { formatCount } from '@theoremkit/core/internal/text';
import { type Content, markup } from '../markup.js';
import { answer, PAGE_RULES, type PageOptions, page, warningList } from '../page.js';
import { htmlTable } from '../tables.js';
import { textTable } from '../text-table.js';

/** Below the header. The page and the JSON have them all. */
const MOST_TEXT_ROWS = 50;

export interface Summary {
  readonly title: string;
  readonly answer: string;
  readonly evidence: readonly (string | false)[];
  /** Each with a header. */
  readonly tables: readonly (readonly (readonly string[])[])[];
  readonly warnings: readonly string[];
}

export function summaryToText({ answer, evidence, tables }: Summary): string {
  const shown = tables.map((rows) => {
    const more = rows.length - 1 - MOST_TEXT_ROWS;
    return textTable(rows.slice(0, MOST_TEXT_ROWS + 1)) + (more > 0 ? `\n… and ${formatCount(more)} more` : '');
  });
  return [[answer, ...evidence.filter(Boolean)].join('\n'), ...shown].join('\n\n');
}

export function summaryToHtml(summary: Summary, plots: Content, options: PageOptions): string {
  checkOptions(options, PAGE_RULES);
  const tables = summary.tables.map((rows) => htmlTable(rows, { textColumn: 0 }));
  return page(`${summary.title}${options.source ? `: ${options.source}` : ''}`, [
    answer(summary.answer),
    summary.evidence.map((line) => line && markup`<p>${line}</p>\n`),
    warningList(summary.warnings),
    plots,
    tables.length > 0 && markup`<section><h2>In figures</h2><div class="beside">${tables}</div></section>\n`,
  ]);
}
