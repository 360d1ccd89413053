// What a judge reads.
import type { Completion } from '@theoremkit/apr-spw/openai';
import type { Json } from '../http/body.js';

const callToText = ({ name, arguments: input }: Json): string => `\n(calls ${name} with ${input})\n`;

/** An answer's text and tool calls, without its reasoning. */
export function answerToText({ text, refusal, toolCalls }: Completion): string {
  return text + (refusal ?? '') + toolCalls.map((call) => callToText({ ...call })).join('');
}

/** A prompt or a lone message as it is, and a longer conversation with each turn's role. */
export function questionOf({ prompt, messages }: Json): string {
  if (!Array.isArray(messages)) return prompt as string;
  const turns = messages.map(turnToText);
  return turns.length === 1 ? turns[0] : turns.map((turn, i) => `${messages[i].role}: ${turn}`).join('\n\n');
}

function turnToText({ content, tool_calls: calls }: Json): string {
  const text = Array.isArray(content)
    ? content.map((part) => (part?.type === 'text' ? part.text : `\n(a part of type ${part?.type})\n`)).join('')
    : String(content ?? '');
  return text + (Array.isArray(calls) ? calls.map((call) => callToText(Object(call?.function))).join('') : '');
}
