import type { Step, StepCandidate } from '@theoremkit/sia-steering';
import { type Markup, markup } from '../markup.js';
import { scrolling } from '../page.js';
import { GREY } from '../plot/colours.js';
import { formatNats, JUNCTION_COLOUR, withSigns } from './marked-text.js';
import { notableCandidates } from './result.js';

const LEAD_TOKENS = 4;
const BAR_PIXELS = 70;

/** One junction: the words before it, and each candidate's value and chances. */
export function junctionTable(step: Step, steps: readonly Step[]): Markup {
  const { index, token, entropy, kl, candidates } = step;
  const lead = steps.slice(Math.max(index - LEAD_TOKENS, 0), index).map(({ text }) => text);
  const rows = notableCandidates(step).map((one) => candidateRow(one, one.token === token));
  const hidden = candidates.length - rows.length;
  return markup`<div style="width:350px;max-width:100%">
<h3>Token ${index + 1}${lead.length > 0 && `, after “${withSigns(lead.join('').trimStart())}”`}</h3>
<p>Entropy ${formatNats(entropy)} nats, moved by ${formatNats(kl)}.${hidden > 0 && ` The ${hidden} least likely are left out.`}</p>
${scrolling(markup`<table style="width:100%;font-size:13px"><tr><th class="text">candidate</th><th>value</th><th colspan="2" class="text">chance, %</th></tr>${rows}</table>`)}
</div>\n`;
}

function candidateRow({ text, value, base, probability }: StepCandidate, isDrawn: boolean): Markup {
  const bar = (chance: number, colour: string): Markup =>
    markup`<div style="height:6px;margin:2px 0;width:${BAR_PIXELS * chance}px;background:${colour}"></div>`;
  // JSON turns a veto's −∞ into null.
  const worth = value === null || value === -Infinity ? 'veto' : String(Number(value.toPrecision(3)));
  return markup`<tr class="${isDrawn && 'chosen'}">
<td class="text" style="white-space:pre">${text ? withSigns(text) : markup`<i>no text</i>`}</td><td>${worth}</td>
<td style="white-space:nowrap">${Math.round(100 * base)} → ${Math.round(100 * probability)}</td>
<td style="width:${BAR_PIXELS}px;padding-left:0">${bar(base, GREY)}${bar(probability, JUNCTION_COLOUR)}</td></tr>\n`;
}
