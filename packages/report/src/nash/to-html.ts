import { checkOptions, formatCount } from '@theoremkit/core/internal';
import { markup } from '../markup.js';
import { headlineFigures, PAGE_RULES, type PageOptions, page, scrolling, section, warningList } from '../page.js';
import { htmlTable } from '../tables.js';
import { drawPreferences, MOST_DRAWN } from './preferences.js';
import {
  describeCycles,
  describeInput,
  describeLottery,
  describeUncompared,
  formatGap,
  type NashResult,
  rankingTable,
} from './result.js';

/** A self-contained page with the lottery, the ranking and a map of who beats whom. */
export function nashResultToHtml(result: NashResult, options: PageOptions = {}): string {
  checkOptions(options, PAGE_RULES);
  const { ranking, cycles, uncomparedPairs } = result;
  const shown = ranking.length > MOST_DRAWN ? ` Only the best ${MOST_DRAWN} are shown.` : '';
  return page('Ranking by Nash equilibrium', [
    markup`<p>From ${describeInput(result)}${options.source && ` of ${options.source}`}.</p>\n`,
    headlineFigures([
      ['in the lottery', formatCount(ranking.filter(({ tier }) => tier === 1).length)],
      ['gap', formatGap(result.gap)],
      ['in cycles', formatCount(cycles.flatMap(({ members }) => members).length)],
      ['pairs never compared', formatCount(uncomparedPairs.length)],
    ]),
    warningList(result.warnings),
    section(
      'The ranking',
      `${describeLottery(result).join(' ')} Each later tier is the lottery of those left.`,
      htmlTable(rankingTable(result), { textColumn: 0 }),
    ),
    section(
      'Who beats whom',
      [
        `Each cell is the percentage that its row wins against its column, with a tie as half. A blank is a pair never compared.${shown}`,
        ...describeUncompared(result),
      ].join(' '),
      scrolling(drawPreferences(result)),
    ),
    cycles.length > 0 &&
      section(
        'Cycles',
        'No single score for each candidate can explain these results. Shares near 50% may be chance.',
        markup`<ul class="findings">${describeCycles(result).map((line) => markup`<li>${line}</li>`)}</ul>`,
      ),
  ]);
}
