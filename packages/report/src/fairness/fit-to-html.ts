import { checkOptions, conjunctionToText, formatPercent, labelToText, plural, rule } from '@theoremkit/core/internal';
import { type Content, type Markup, markup } from '../markup.js';
import { headlineFigures, page, scrolling, section, warningList } from '../page.js';
import { drawChart } from '../plot/chart.js';
import { PALETTE } from '../plot/colours.js';
import {
  describeCertificate,
  describeHeldOut,
  describeOptimality,
  errorName,
  formatError,
  frontierRows,
} from './fit-wording.js';
import { groupsToHtml } from './groups-to-html.js';
import { methodSection } from './method.js';
import type { FairFitResult } from './result.js';
import { scoreTable } from './score-items.js';
import { subgroupsToHtml } from './subgroups-to-html.js';
import { describeBins, describeChance, describeRows, formatValue, MEASURES } from './wording.js';

/** A self-contained page with the model, its certificate, its frontier and the method. `source` names the data. */
export function fairFitResultToHtml(result: FairFitResult, options: { source?: string } = {}): string {
  checkOptions(options, { source: rule.text });
  const { model, certificate, heldOut, conditions, settings } = result;
  const { name } = MEASURES[certificate.measure];
  const search = settings.solver === 'mio' ? 'a local search and then a mixed-integer programme' : 'a local search';
  const goal = settings.balanceClasses
    ? 'the balanced error, which is the mean of the two classes’ error rates'
    : 'the error rate';
  return page(`Fair model for ${model.target}`, [
    markup`<p>Fitted to ${describeRows(result)}${options.source && ` of ${options.source}`}.${describeBins(certificate)}</p>\n`,
    headlineFigures([
      [errorName(result), formatError(result.error)],
      ['accuracy', formatPercent(result.accuracy)],
      ['get a yes', formatPercent(result.positiveRate)],
      [`largest ${name}, for a limit of ${certificate.gamma}`, formatValue(certificate.value, certificate.gamma)],
    ]),
    warningList(result.warnings),
    modelSection(result),
    section('What is proved', describeCertificate(result), [
      markup`<p>${describeOptimality(result)}</p>`,
      subgroupsToHtml(certificate),
    ]),
    heldOut &&
      section(
        'Rows held out',
        `${describeHeldOut(result)} ${describeChance(heldOut.audit) ?? ''}`,
        subgroupsToHtml(heldOut.audit),
      ),
    frontierSection(result),
    groupsToHtml(
      result,
      certificate,
      `The model’s predictions, for all rows of the data${heldOut ? ' that it was given' : ''}. `,
    ),
    methodSection(heldOut?.audit ?? certificate, [
      `The columns were turned into ${plural(conditions.length, 'yes-or-no condition')}. On these, ${search} minimised ${goal}, among the models that keep every subgroup within the limit. The finished model was then run on the training rows and audited again. A model can meet a limit by making more errors for some group, so read it before you use it.`,
    ]),
  ]);
}

function modelSection({ model }: FairFitResult): Markup {
  const [no, yes] = model.classes.map(labelToText);
  if (model.features.length === 0) return section('The model', String(model), false);
  if ('items' in model) {
    const how = `Add the points of every line that holds. The answer is ${yes} at ${model.threshold} or more, and otherwise ${no}.`;
    return section('The scorecard', how, scoreTable(model.items));
  }
  const rules = model.rules.map((conditions) => markup`<li>${conjunctionToText(conditions)}</li>`);
  return section(
    'The rules',
    `The answer is ${yes} if any of these holds, and otherwise ${no}.`,
    markup`<ol class="findings">${rules}</ol>`,
  );
}

function frontierSection(result: FairFitResult): Content {
  if (!result.frontier) return false;
  const points = result.frontier.map(({ gamma, error }) => ({ x: gamma, y: error }));
  const [heading, ...lines] = frontierRows(result);
  const gamma = result.certificate.gamma ?? 0;
  const chart = drawChart({
    description: 'Training error against the limit',
    x: { label: `Limit γ on ${MEASURES[result.certificate.measure].name}`, include: [0] },
    y: { label: `Training ${errorName(result)}` },
    series: (['line', 'dots'] as const).map((kind) => ({ kind, points, colour: PALETTE[0] })),
    guides: [{ axis: 'x', value: gamma, label: 'this model' }],
    width: 520,
    height: 300,
  });
  const rows = lines.map(
    (line, i) =>
      markup`<tr${points[i].x === gamma && markup` class="chosen"`}>${line.map((text) => markup`<td>${text}</td>`)}</tr>\n`,
  );
  const table = markup`<table><tr>${heading.map((text) => markup`<th>${text}</th>`)}</tr>\n${rows}</table>`;
  return section(
    'What fairness costs',
    `The best model found at each limit${result.objective === result.error ? '' : ', counting the penalty for its conditions'}.`,
    markup`<div class="beside">${scrolling(chart)}${scrolling(table)}</div>`,
  );
}
