import type { Generation, Step } from '@theoremkit/sia-steering';
import { type Content, type Markup, markup } from '../markup.js';
import { MUTED, PALETTE } from '../plot/colours.js';

export const JUNCTION_COLOUR = PALETTE[5];
const DEEPEST_SHADE = 0.3;
/** An even choice among this many gets the deepest shade, however many candidates there are. */
const FULL_DOUBT = 40;

export function formatNats(nats: number): string {
  return Number.isFinite(nats) ? nats.toFixed(2) : '∞';
}

/** The prompt and the response, with each token shaded by its entropy and each junction marked. */
export function markedText({ prompt, messages, steps }: Generation, junctions: ReadonlySet<Step>): Markup {
  const style = 'max-width:80ch;font-size:18px;line-height:1.9;white-space:pre-wrap;overflow-wrap:anywhere';
  const turns = messages?.map(({ role, content }) => markup`<b>${role}:</b> ${withBreaks(content)}<br>`);
  const lead = turns ? markup`${turns}<b>assistant:</b> ` : withBreaks(prompt);
  const tokens = steps.map((step) => markToken(step, junctions.has(step)));
  return markup`<div style="${style}"><span style="color:${MUTED}">${lead}</span>${tokens}</div>`;
}

function markToken({ index, text, entropy, steered, kl, candidates }: Step, isMarked: boolean): Markup {
  const hint = `Token ${index + 1}: entropy ${formatNats(entropy)} nats${steered ? `, moved by ${formatNats(kl)} nats` : ''}`;
  if (isMarked) {
    // A junction must be visible even if its token has no text.
    const style = `background:#ffe2c7;color:inherit;border-bottom:3px solid ${JUNCTION_COLOUR}`;
    return markup`<mark title="${hint}" style="${style}">${text === '' ? '∅' : withBreaks(text)}</mark>`;
  }
  const doubt = candidates.length > 1 ? Math.min(entropy / Math.log(Math.min(candidates.length, FULL_DOUBT)), 1) : 0;
  return markup`<span title="${hint}" style="background:rgba(0,114,178,${DEEPEST_SHADE * doubt ** 2})">${withBreaks(text)}</span>`;
}

/** Line breaks and tabs as signs, where a control character would be spelt out as a code. */
export function withSigns(text: string): string {
  return text.replace(/\r?\n/g, '↵').replaceAll('\t', '⇥');
}

function withBreaks(text: string): Content {
  return text.split(/(?<=\n)/).map((line) => [withSigns(line), line.endsWith('\n') && markup`<br>`]);
}
