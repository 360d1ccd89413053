import { checkOptions } from '@theoremkit/core/internal/options';
import { formatCount } from '@theoremkit/core/internal/text';
import { type Content, markup } from '../markup.js';
import { answer, PAGE_RULES, type PageOptions, page, scrolling, section, warningList } from '../page.js';
import { drawChart, type Series } from '../plot/chart.js';
import { PALETTE } from '../plot/colours.js';
import { htmlTable } from '../tables.js';
import {
  candidateTable,
  classesOf,
  className,
  describeAnswer,
  describeEvidence,
  isChosen,
  type RotationsResult,
  summaryOf,
  TERMS,
} from './wording.js';

/** A self-contained page with each model's held-out error, and the terms of the one chosen. */
export function rotationsResultToHtml(result: RotationsResult, options: PageOptions = {}): string {
  checkOptions(options, PAGE_RULES);
  const table = (candidates: RotationsResult['candidates']): Content =>
    htmlTable(candidateTable(result, candidates), {
      textColumn: 0,
      chosenRow: candidates.findIndex((candidate) => isChosen(result, candidate)),
    });
  return page('Learning from orientations', [
    answer(describeAnswer(result)),
    describeEvidence(result, options.source).map((line) => markup`<p>${line}</p>\n`),
    warningList(result.warnings),
    section(
      'Error by size of model',
      `Each dot is a model at its best penalty.${result.bodies > 1 ? ` ${TERMS}` : ''}`,
      markup`<div class="beside">${scrolling(drawErrors(result))}${table(summaryOf(result))}</div>`,
    ),
    section(
      'The model',
      "A term's size is its root mean square over all orientations, including any that the rows lack.",
      scrolling(
        markup`<pre>${String(result.model)
          .split('\n')
          .map((line) => markup`${line}\n`)}</pre>`,
      ),
    ),
    markup`<details><summary>Every model considered</summary>${table(classesOf(result).flat())}</details>`,
  ]);
}

function drawErrors(result: RotationsResult): Content {
  const classes = classesOf(result)
    .slice(1)
    .map((own) => own.filter(({ skipped }) => !skipped))
    .filter(({ length }) => length > 0);
  const series = classes.flatMap((own, i): Series[] => {
    const colour = PALETTE[i % PALETTE.length];
    const points = own.map((one) => ({
      x: one.basisSize,
      y: one.heldOutError ?? 0,
      label: isChosen(result, one) ? 'chosen' : undefined,
    }));
    return [
      { kind: 'line', points, colour, name: result.bodies > 1 ? className(own[0]) : undefined },
      { kind: 'dots', points, colour },
    ];
  });
  return drawChart({
    description: "Each model's held-out error against its number of functions",
    x: { label: 'Functions', log: true, include: [10], format: formatCount },
    y: { label: 'Held-out error', include: [0] },
    series,
    guides: [{ axis: 'y', value: result.constantError, label: 'constant' }],
    height: 400,
  });
}
