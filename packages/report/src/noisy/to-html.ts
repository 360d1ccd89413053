import { checkOptions, formatPercent, labelToText } from '@theoremkit/core/internal';
import type { FairnessGap } from '@theoremkit/jrf-fairness';
import { describeRows } from '../describe-rows.js';
import { type Content, type Markup, markup } from '../markup.js';
import { headlineFigures, PAGE_RULES, type PageOptions, page, scrolling, section, warningList } from '../page.js';
import { htmlTable } from '../tables.js';
import { drawGaps, drawRates } from './plots.js';
import {
  describeCheck,
  describeGap,
  describeGoal,
  describeNoise,
  formatGap,
  formatInterval,
  intervalName,
  MEASURE_NAMES,
  type NoisyGapResult,
  noisesIn,
  RATE_NAMES,
  type RobustFitResult,
  ratesIn,
  rateTable,
  TRAINING_CAVEAT,
} from './result.js';

/** A self-contained page that plots the recorded rates against the corrected ones. */
export function noisyGapResultToHtml(result: NoisyGapResult, options: PageOptions = {}): string {
  checkOptions(options, PAGE_RULES);
  const { settings, outcome, groupNoise, maxGap } = result;
  return page(`${MEASURE_NAMES[settings.measure]} of ${outcome} by ${groupNoise.column}`, [
    markup`<p>From ${describeRows(result)}${options.source && ` of ${options.source}`}.</p>\n`,
    figures(result, ''),
    warningList(result.warnings),
    section(
      'The gap',
      [...describeGap(result), ...describeCheck(result)].join(' '),
      scrolling(drawGaps([['Gap', result]], maxGap)),
    ),
    section(
      'The groups',
      'Wrong records mix the groups, which draws their rates together. The correction undoes that, and widens the intervals.',
      rates(result),
    ),
    noiseSection(result),
  ]);
}

/** A self-contained page with a model's gap, accuracy and weights. */
export function robustFitResultToHtml(result: RobustFitResult, options: PageOptions = {}): string {
  checkOptions(options, PAGE_RULES);
  const { model, training, test, filteredRows, settings } = result;
  const audits = [['Training rows', training] as const, ...(test ? [['Test rows', test] as const] : [])];
  const lines = String(model).split('\n');
  return page(`Fair model of ${model.target} by ${training.groupNoise.column}`, [
    markup`<p>Fitted to ${describeRows({ ...training, filteredRows })}${options.source && ` of ${options.source}`}, for ${MEASURE_NAMES[settings.measure].toLowerCase()}.</p>\n`,
    figures(test ?? training, test ? ' in the test' : ' in training'),
    warningList(result.warnings),
    section('The gap', describeGoal(result), scrolling(drawGaps(audits, settings.maxGap))),
    section('Training rows', [...describeGap(training), TRAINING_CAVEAT].join(' '), rates(training)),
    test &&
      section(
        'Test rows',
        [`${describeRows(test)}.`, describeNoise(test), ...describeGap(test)].join(' '),
        rates(test),
      ),
    noiseSection(training),
    section(
      'The model',
      lines[0],
      lines.length > 1 && scrolling(lines.slice(1).map((line) => markup`<pre style="margin:0">${line}</pre>\n`)),
    ),
  ]);
}

function figures(result: FairnessGap, where: string): Markup {
  const { gap, interval, observedGap, accuracy, positiveRate, settings } = result;
  return headlineFigures([
    [`${settings.estimator === 'paper' ? 'gap by the published formula' : 'corrected gap'}${where}`, formatGap(gap)],
    [intervalName(result), formatInterval(interval, formatGap)],
    ['gap as recorded', formatGap(observedGap)],
    ...(accuracy === null ? [] : [['accuracy', formatPercent(accuracy)] as const]),
    ['positive rate', formatPercent(positiveRate)],
  ]);
}

function rates(result: FairnessGap): Content {
  return ratesIn(result).map(
    (name) =>
      markup`<div class="beside">${scrolling(drawRates(result, name))}${htmlTable(rateTable(result, name), { caption: RATE_NAMES[name], textColumn: 0 })}</div>\n`,
  );
}

function noiseSection(result: FairnessGap): Markup {
  const tables = noisesIn(result).map(({ column, labels, matrix }) =>
    htmlTable(
      [
        ['True value', ...labels.map((label) => `Recorded as ${labelToText(label)}`)],
        ...matrix.map((row, i) => [labelToText(labels[i]), ...row.map(formatPercent)]),
      ],
      { caption: column, textColumn: 0 },
    ),
  );
  return section(
    'The noise',
    `${describeNoise(result)} The correction holds only if the chance of a wrong record depends on the true value and on nothing else. Groups guessed from names or addresses seldom meet that.`,
    markup`<div class="beside">${tables}</div>`,
  );
}
