import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, isRecord, type OptionRules, quote, rule } from '@theoremkit/core/internal';
import { generateText, type LanguageModel, NoObjectGeneratedError, Output } from 'ai';
import type { Judge } from '../judges/judge.js';
import { judgePrompt } from '../judges/judge-prompt.js';
import { asProviderUsage, JUDGE_USAGES, type MeteredContext } from './usage.js';

type Request = Parameters<typeof generateText>[0];

export interface LlmJudgeOptions {
  /** What makes an answer better. Default: being correct, helpful and clear. */
  rubric?: string;
  /** Hold the reply to a JSON schema. Small models need that, and the provider must support it. Default: `false`. */
  structuredOutput?: boolean;
  /** Passed to `generateText`. Default: a temperature of 0. */
  settings?: Pick<Request, 'temperature' | 'maxOutputTokens' | 'maxRetries' | 'seed' | 'headers' | 'providerOptions'>;
}

const RULES: OptionRules<LlmJudgeOptions> = {
  rubric: rule.text,
  structuredOutput: rule.boolean,
  settings: { expected: 'an object', accepts: isRecord },
};
const VERDICTS: Record<string, number> = { a: 1, b: 0, tie: 0.5 };
// The word alone, with or without decoration. A longer reply could be quoting a verdict that an answer planted.
const BARE_VERDICT = /^(?:(?:result|verdict|answer) )*(a|b|tie)(?: is better)?$/;
const WORD = /[\p{L}\p{N}]+/gu;

/** A judge that asks a model of the AI SDK. A reply that is not plainly A, B or tie is a failed verdict. */
export function llmJudge(model: LanguageModel, options: LlmJudgeOptions = {}): Judge<string> {
  checkValue('model', model, {
    expected: 'a language model of the AI SDK',
    accepts: (value) => typeof value === 'string' || (isRecord(value) && typeof value.doGenerate === 'function'),
  });
  checkOptions(options, RULES);
  const { rubric, structuredOutput = false, settings } = options;

  return async (first, second, context = {}) => {
    const { text = '', usage } = await generateText({
      temperature: 0,
      ...settings,
      model,
      prompt: judgePrompt(first, second, { prompt: context.prompt, rubric }),
      output: structuredOutput ? Output.choice({ options: ['A', 'B', 'tie'] }) : undefined,
      abortSignal: context.signal,
    }).catch((error) => {
      // A reply that breaks the schema has cost tokens too, and may still be a plain verdict.
      if (NoObjectGeneratedError.isInstance(error)) return error;
      throw error;
    });
    if (usage) (context as MeteredContext)[JUDGE_USAGES]?.push(asProviderUsage(usage));
    const word = BARE_VERDICT.exec(text.toLowerCase().match(WORD)?.join(' ') ?? '')?.[1];
    if (word) return VERDICTS[word];
    const hint = structuredOutput ? '' : ' If the provider supports it, turn on `structuredOutput`.';
    throw new TheoremkitError('CALLBACK_FAILED', `The model replied ${quote(text)} in place of A, B or tie.${hint}`);
  };
}
