import type { Call, Generation } from './model.js';

type Message = Call['params']['prompt'][number];
type Part = Generation['content'][number] | Exclude<Message['content'], string>[number];

/** What a judge sees of an answer: its text and tool calls, without its reasoning. */
export function answerToText({ content }: Generation): string {
  return partsToText(content);
}

/** A lone question as it is, and a longer conversation with each turn's role. */
export function promptToText(messages: readonly Message[]): string {
  const turns = messages.map(({ content }) => (typeof content === 'string' ? content : partsToText(content)));
  return turns.length === 1 ? turns[0] : turns.map((turn, i) => `${messages[i].role}: ${turn}`).join('\n\n');
}

function partsToText(parts: readonly Part[]): string {
  return parts.map(partToText).join('');
}

function partToText(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'file') return `\n(a file of type ${part.mediaType})\n`;
  if (part.type === 'tool-call') {
    return `\n(calls ${part.toolName} with ${typeof part.input === 'string' ? part.input : JSON.stringify(part.input)})\n`;
  }
  if (part.type !== 'tool-result') return '';
  return `\n(${part.toolName} gave ${JSON.stringify('result' in part ? part.result : part.output)})\n`;
}
