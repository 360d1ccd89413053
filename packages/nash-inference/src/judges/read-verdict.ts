import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';

export interface ReadVerdictOptions {
  /** Whether the reply ended at the token limit. Default: `false`. */
  isCutOff?: boolean;
}

const VERDICTS: Record<string, number> = { a: 1, b: 0, tie: 0.5 };
// The word alone, with or without decoration. A longer reply could be quoting a verdict that an answer planted.
const BARE_VERDICT =
  /^(?:(?:final|result|verdict|answer|boxed|text|the (?:better )?answer is) )*(a|b|tie)(?: is better)?$/;
const WORD = /[\p{L}\p{N}]+/gu;
const WRAPPER = /<\|\w+\|>|<\/answer>/g;
// Only the end is looked for, since many chat templates put the opening tag into the prompt.
const END_OF_REASONING =
  /<\/(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[\/THINK\]|◁\/think▷|<\|END_THINKING\|>|<channel\|>|<\|channel\|>final\b/i;

/** Reads a reply to `judgePrompt`: 1 for a plain A after any reasoning, 0 for B, 0.5 for tie, and otherwise `null`. */
export function readVerdict(reply: string, options: ReadVerdictOptions = {}): number | null {
  checkValue('reply', reply, rule.text);
  checkOptions(options, { isCutOff: rule.boolean });
  const { isCutOff = false } = options;
  const parts = reply.split(END_OF_REASONING);
  const conclusion = parts[parts.length - 1];
  // The reasoning may not be over, and the tag may be part of a quotation from an answer.
  if (parts.length > 1 && (isCutOff || conclusion.split(/["“”]/).length % 2 === 0)) return null;
  const words = conclusion.replace(WRAPPER, ' ').toLowerCase().match(WORD) ?? [];
  return VERDICTS[BARE_VERDICT.exec(words.join(' '))?.[1] ?? ''] ?? null;
}
