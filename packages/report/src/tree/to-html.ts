import {
  checkOptions,
  conjunctionToText,
  formatCount,
  formatPercent,
  labelToText,
  rule,
} from '@theoremkit/core/internal';
import type { Tree } from '@theoremkit/splinter-trees';
import { confusionToHtml } from '../confusion.js';
import { type Content, type Markup, markup } from '../markup.js';
import { headlineFigures, page, scrolling, section, warningList } from '../page.js';
import { accuracies, describeObjective, describeRows, evaluations, isWeighted, type TreeResult } from './result.js';
import { drawTree } from './to-svg.js';

/** A self-contained page with the drawn tree, its confusion matrices and its rules. `source` names the data. */
export function treeResultToHtml(result: TreeResult, options: { source?: string } = {}): string {
  checkOptions(options, { source: rule.text });
  const { model, stats } = result;
  const matrices = evaluations(result).map(([caption, evaluation]) => confusionToHtml(evaluation, caption));
  return page(`Decision tree for ${model.target}`, [
    markup`<p>Fitted to ${describeRows(result)}${options.source && ` of ${options.source}`}.</p>\n`,
    headlineFigures([
      ...accuracies(result).map(([where, value]) => [`accuracy ${where}`, value] as const),
      [stats.leaves === 1 ? 'leaf' : 'leaves', formatCount(stats.leaves)],
      ['tests per row', stats.meanPath.toFixed(2)],
    ]),
    warningList(result.warnings),
    section(
      'The tree',
      'Read from left to right, taking the one box that fits at each fork. It ends at the prediction, and the share of the training rows there that it gets right. Thicker lines carry more training rows. "Unlisted" is any category that no box beside it names.',
      scrolling(drawTree(model)),
    ),
    matrices.length > 0 &&
      section(
        'Confusion matrix',
        'What the tree predicts for the rows of each class.',
        markup`<div class="beside">${matrices}</div>`,
      ),
    importanceSection(model),
    section('Rules', 'One for each leaf, numbered as in the drawing. Every row meets exactly one.', ruleTable(result)),
    crossValidationSection(result),
    section(
      'Method',
      `The search minimises the error rate, plus the leaf penalty for each leaf, plus the path penalty times the tests per row. ${describeObjective(result)}`,
      settingsTable(result),
    ),
  ]);
}

function importanceSection(model: Tree): Content {
  const shares = model.featureImportance();
  const rows = shares.map(
    ({ feature, importance }) =>
      markup`<tr><td class="text">${feature}</td><td>${formatPercent(importance)}</td><td class="bar"><div style="width:${100 * importance}%"></div></td></tr>`,
  );
  const explanation = 'Each feature’s share of the Gini impurity that the tree removes. It shows use, not cause.';
  return shares.length > 0 && section('Features', explanation, scrolling(markup`<table>${rows}</table>`));
}

function ruleTable(result: TreeResult): Markup {
  const { model } = result;
  const rows = model.toRules().map(({ conditions, label, probabilities, weight }, i) => {
    const share = formatPercent(probabilities[model.classes.indexOf(label)]);
    return markup`<tr><td>${i + 1}</td><td class="text">${conjunctionToText(conditions) || 'always'}</td><td class="text">${labelToText(label)}</td><td>${share}</td><td>${formatCount(weight)}</td></tr>\n`;
  });
  return scrolling(
    markup`<table><tr><th>Leaf</th><th class="text">If</th><th class="text">Then</th><th>Right</th><th>${isWeighted(result) ? 'Weight' : 'Rows'}</th></tr>\n${rows}</table>`,
  );
}

function crossValidationSection({ crossValidation, settings }: TreeResult): Content {
  const rows = crossValidation?.map(
    ({ leafPenalty, accuracy, standardError, leaves }) =>
      markup`<tr${leafPenalty === settings.leafPenalty && markup` class="chosen"`}><td>${String(leafPenalty)}</td><td>${formatPercent(accuracy)}</td><td>${formatPercent(standardError)}</td><td>${leaves.toFixed(1)}</td></tr>`,
  );
  return (
    rows &&
    section(
      'Choice of the leaf penalty',
      'Means over the folds, on the rows held out. The one in bold is the largest within one standard error of the best.',
      scrolling(
        markup`<table><tr><th>Leaf penalty</th><th>Accuracy</th><th>Standard error</th><th>Leaves</th></tr>${rows}</table>`,
      ),
    )
  );
}

function settingsTable({ settings }: TreeResult): Markup {
  const rows = Object.entries(settings).map(
    ([name, value]) => markup`<tr><th scope="row" class="text">${name}</th><td>${String(value)}</td></tr>`,
  );
  return markup`<table>${rows}</table>`;
}
