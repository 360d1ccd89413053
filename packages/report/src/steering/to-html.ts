import { checkOptions, rule } from '@theoremkit/core/internal/options';
import { formatCount, formatPercent } from '@theoremkit/core/internal/text';
import type { Step } from '@theoremkit/sia-steering';
import { type Markup, markup } from '../markup.js';
import { headlineFigures, PAGE_RULES, type PageOptions, page, scrolling, section, warningList } from '../page.js';
import { drawChart } from '../plot/chart.js';
import { GREY } from '../plot/colours.js';
import { junctionTable } from './junction-table.js';
import { formatNats, JUNCTION_COLOUR, markedText } from './marked-text.js';
import { isLifted, type SteeringResult, steeringSummary } from './result.js';

const MOST_TABLES = 100;
const ENDINGS = {
  eos: 'The model ended the response.',
  stop: 'The response ends at a stop sequence.',
  maxTokens: 'The response stops at the token limit.',
  unfinished: 'The run was stopped before its end.',
};

/**
 * A self-contained trace of one run: its text, each token's entropy, and what steering did at each junction.
 * `source` names the model, and `threshold` is the gate's, to be drawn. `liftedOnly` marks only the tokens that
 * steering made likelier, for a run in which every token is a junction.
 */
export function steeringResultToHtml(
  result: SteeringResult,
  options: PageOptions & { threshold?: number; liftedOnly?: boolean } = {},
): string {
  checkOptions(options, { ...PAGE_RULES, threshold: rule.number(0), liftedOnly: rule.boolean });
  const { steps, junctionRate, kl, valueCalls, vetoChecks, finishReason, warnings } = result;
  const { liftedOnly = false } = options;
  const junctions = steps.filter(liftedOnly ? isLifted : ({ steered }) => steered);
  const shown = mostMoved(junctions);
  return page('Where the response was steered', [
    markup`<p>${steeringSummary(result)}</p>\n`,
    options.source && markup`<p>Written by ${options.source}</p>\n`,
    headlineFigures([
      ['tokens', formatCount(steps.length)],
      liftedOnly ? ['made likelier', formatCount(junctions.length)] : ['steered', formatPercent(junctionRate)],
      ['value calls', formatCount(valueCalls)],
      ...(vetoChecks > 0 ? [['veto checks', formatCount(vetoChecks)] as [string, string]] : []),
      ['KL from the base, nats', formatNats(kl)],
    ]),
    warningList(warnings),
    section(
      'The text',
      `The prompt is grey. ${liftedOnly ? 'The tokens that steering made likelier' : 'Junctions'} are underlined in orange, and the other tokens are bluer the less sure the model was. ${ENDINGS[finishReason ?? 'unfinished']}`,
      markedText(result, new Set(junctions)),
    ),
    section(
      'Entropy',
      'How unsure the model was among its candidates, before any steering.',
      scrolling(drawEntropy(steps, junctions, liftedOnly ? 'made likelier' : 'junction', options.threshold)),
    ),
    junctions.length > 0 &&
      section(
        'The junctions',
        `${shown.length < junctions.length ? `The ${MOST_TABLES} that were moved most. ` : ''}Each candidate's value, and its chance without steering (grey) and with it (orange). The one in bold was drawn.`,
        markup`<div class="beside">${shown.map((step) => junctionTable(step, steps))}</div>`,
      ),
  ]);
}

function mostMoved(junctions: readonly Step[]): Step[] {
  const most = junctions.toSorted((a, b) => b.kl - a.kl).slice(0, MOST_TABLES);
  return most.sort((a, b) => a.index - b.index);
}

function drawEntropy(
  steps: readonly Step[],
  junctions: readonly Step[],
  name: string,
  threshold: number | undefined,
): Markup {
  const pointsOf = (some: readonly Step[]) => some.map(({ index, entropy }) => ({ x: index + 1, y: entropy }));
  const others = steps.filter((step) => !junctions.includes(step));
  return drawChart({
    description: 'The entropy at each token, with the junctions marked',
    x: { label: 'token', include: [0, 10] },
    y: { label: 'entropy, nats', include: [0] },
    width: 860,
    height: 280,
    series: [
      { kind: 'line', points: pointsOf(steps), colour: GREY, opacity: 0.5 },
      { kind: 'dots', points: pointsOf(others), colour: GREY, name: 'other token' },
      { kind: 'dots', points: pointsOf(junctions), colour: JUNCTION_COLOUR, name },
    ],
    guides: threshold === undefined ? [] : [{ axis: 'y', value: threshold, label: 'threshold' }],
  });
}
