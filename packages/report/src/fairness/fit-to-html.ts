import { checkOptions, conjunctionToText, formatPercent, labelToText, plural } from '@theoremkit/core/internal';
import { describeRows } from '../describe-rows.js';
import { type Content, type Markup, markup } from '../markup.js';
import { headlineFigures, PAGE_RULES, type PageOptions, page, scrolling, section, warningList } from '../page.js';
import { drawChart } from '../plot/chart.js';
import { PALETTE } from '../plot/colours.js';
import { htmlTable } from '../tables.js';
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
import { describeBins, describeChance, formatValue, MEASURES } from './wording.js';

/** A self-contained page with the model, its certificate, its frontier and the method. */
export function fairFitResultToHtml(result: FairFitResult, options: PageOptions = {}): string {
  checkOptions(options, PAGE_RULES);
  const { model, certificate, test, conditions, settings } = result;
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
    test &&
      section(
        'Rows held out',
        `${describeHeldOut(result)} ${describeChance(test.audit) ?? ''}`,
        subgroupsToHtml(test.audit),
      ),
    frontierSection(result),
    groupsToHtml(
      result,
      certificate,
      `The model’s predictions, for all rows of the data${test ? ' that it was given' : ''}. `,
    ),
    methodSection(test?.audit ?? certificate, [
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
  const table = htmlTable(frontierRows(result), { chosenRow: points.findIndex(({ x }) => x === gamma) });
  return section(
    'What fairness costs',
    `The best model found at each limit${result.objective === result.error ? '' : ', counting the penalty for its conditions'}.`,
    markup`<div class="beside">${scrolling(chart)}${table}</div>`,
  );
}
