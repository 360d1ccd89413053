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

function describeCheck({ check, range, estimates }: EstimateResult, proviso: string): string | false {
  if (!check) return false;
  const { score, scale } = unitsOf(range);
  const threshold = score(check.threshold) + scale;
  const undecided = listNames(check.undecided, 'and');
  if (check.above.length > 0) {
    return `Above ${threshold}${proviso}: ${listNames(check.above, 'and')}.${undecided && ` Too close to call: ${undecided}.`}`;
  }
  if (!undecided) return `No model is above ${threshold}${proviso}.`;
  return `${estimates[0].interval ? 'Too close to call' : 'There is no interval to tell by'}: ${undecided} may be above ${threshold} or not.`;
}

function summarise(result: EstimateResult): Summary {
  const { method, confidence, probeCount, itemCount, warnings } = result;
  const { score, scale } = unitsOf(result.range);
  const holdsForAny = method === 'stratified' || method === 'sample';
  const proviso = holdsForAny ? '' : ', if like the known models';
  const estimates = bestFirst(result);
  const [{ model, estimate, interval }] = estimates;
  const bounds = interval ? ` (${intervalName(confidence)} ${span(interval, score)})` : '';
  const all = `${scale ? `${scale}, over` : ' on'} all ${plural(itemCount, 'item')}`;
  const found =
    estimates.length === 1
      ? `${nameOf(model)} would score about ${score(estimate)}${all}${bounds}${proviso}.`
      : `These ${formatCount(estimates.length)} models would score from about ${score(estimates[estimates.length - 1].estimate)} to ${score(estimate)}${all}${proviso}.`;
  const scope = holdsForAny
    ? 'The interval holds for any model that is scored the same way, and was not tuned on the probes.'
    : 'That is only for a model like the known ones: a better one is underestimated.';
  const check = describeCheck(result, proviso);
  const lacking = result.incomplete?.map((own) => own.model) ?? [];
  const rows = estimates.map((own) => [nameOf(own.model), score(own.estimate), span(own.interval, score)]);
  return {
    title: 'Estimated scores',
    answer: `${lacking.length > 0 ? `Probes are missing for ${listNames(lacking, 'and')}. Of the rest: ` : ''}${check || found}`,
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
