import { formatCount, plural } from '@theoremkit/core/internal/text';
import { intervalName, listNames, nameOf, shortNameOf, span } from '../leaderboard/figures.js';
import { type PageOptions, section } from '../page.js';
import { intervalsForPage } from '../plot/intervals.js';
import type { EstimateResult } from './result.js';
import { type Summary, summaryToHtml, summaryToText } from './summary.js';
import { unitsOf } from './units.js';

const MOST_DRAWN = 100;

function bestFirst({ estimates }: EstimateResult): EstimateResult['estimates'] {
  return estimates.toSorted((a, b) => b.estimate - a.estimate);
}

function describeCheck({ check, range }: EstimateResult): string | false {
  if (!check) return false;
  const threshold = unitsOf(range).score(check.threshold);
  if (check.above.length > 0) return `Above ${threshold}: ${listNames(check.above, 'and')}.`;
  if (check.undecided.length > 0)
    return `Too close to call: ${listNames(check.undecided, 'and')} may be above ${threshold} or not.`;
  return `No model is above ${threshold}.`;
}

function summarise(result: EstimateResult): Summary {
  const { method, confidence, probeCount, itemCount, warnings } = result;
  const { score } = unitsOf(result.range);
  const estimates = bestFirst(result);
  const [{ model, estimate, interval }] = estimates;
  const bounds = interval ? ` (${intervalName(confidence)} ${span(interval, score)})` : '';
  const all = `on all ${plural(itemCount, 'item')}`;
  const found =
    estimates.length === 1
      ? `${nameOf(model)} would score about ${score(estimate)} ${all}${bounds}.`
      : `These ${formatCount(estimates.length)} models would score from about ${score(estimates[estimates.length - 1].estimate)} to ${score(estimate)} ${all}.`;
  const scope =
    method === 'stratified' || method === 'sample'
      ? 'The interval holds for any model that was not tuned on the probes.'
      : 'That is only for a model like the known ones: a better one is underestimated.';
  const check = describeCheck(result);
  const rows = estimates.map((own) => [nameOf(own.model), score(own.estimate), span(own.interval, score)]);
  return {
    title: 'Estimated scores',
    answer: check || found,
    evidence: [
      check && found,
      `From ${plural(probeCount, 'probe')}. ${scope}`,
      !interval && 'There is no interval, as there were too few known models to calibrate one.',
    ],
    tables: estimates.length > 1 ? [[['Model', 'Estimate', intervalName(confidence)], ...rows]] : [],
    warnings,
  };
}

/** Each model's estimate and interval, for a terminal. */
export function estimateResultToText(result: EstimateResult): string {
  return summaryToText(summarise(result));
}

/** A self-contained page that plots each estimate with its interval. */
export function estimateResultToHtml(result: EstimateResult, options: PageOptions = {}): string {
  const { estimates, check, range, confidence } = result;
  const plot = intervalsForPage({
    description: "Each model's estimate, with its interval",
    axis: { label: 'Score on all items', include: range, format: unitsOf(range).format },
    guide: check ? { value: check.threshold, label: 'threshold' } : undefined,
    rows: bestFirst(result)
      .slice(0, MOST_DRAWN)
      .map(({ model, estimate, interval }) => ({
        label: shortNameOf(model),
        marks: [{ value: estimate, interval: interval ?? undefined }],
      })),
  });
  const cut = estimates.length > MOST_DRAWN ? ` The highest ${MOST_DRAWN} are drawn.` : '';
  return summaryToHtml(
    summarise(result),
    section('Estimates', `Any line is a ${intervalName(confidence)}.${cut}`, plot),
    options,
  );
}
