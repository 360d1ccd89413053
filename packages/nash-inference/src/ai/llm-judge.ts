import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, isRecord, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { quote } from '@theoremkit/core/internal/text';
import { generateText, type LanguageModel, NoObjectGeneratedError, Output } from 'ai';
import type { Judge } from '../judges/judge.js';
import { judgePrompt } from '../judges/judge-prompt.js';
import { readVerdict } from '../judges/read-verdict.js';
import { asProviderUsage, JUDGE_USAGES, type MeteredContext } from './usage.js';

export interface LlmJudgeOptions {
  /** What makes an answer better. Default: being correct, helpful and clear. */
  rubric?: string;
  /** Hold the reply to a JSON schema. Small models need that, and the provider must support it. Default: `false`. */
  structuredOutput?: boolean;
  /** Passed to `generateText`. Default: a temperature of 0. */
  settings?: Pick<
    Parameters<typeof generateText>[0],
    'temperature' | 'maxOutputTokens' | 'maxRetries' | 'seed' | 'headers' | 'providerOptions'
  >;
}

const RULES: OptionRules<LlmJudgeOptions> = {
  rubric: rule.text,
  structuredOutput: rule.boolean,
  settings: { expected: 'an object', accepts: isRecord },
};

/** A judge that asks a model of the AI SDK. A reply that, after any reasoning, is not plainly A, B or tie is a failure. */
export function llmJudge(model: LanguageModel, options: LlmJudgeOptions = {}): Judge<string> {
  checkValue('model', model, {
    expected: 'a language model of the AI SDK',
    accepts: (value) => typeof value === 'string' || (isRecord(value) && typeof value.doGenerate === 'function'),
  });
  checkOptions(options, RULES);
  const { rubric, structuredOutput = false, settings } = options;

  return async (first, second, context = {}) => {
    const {
      text = '',
      usage,
      finishReason,
    } = await generateText({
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
    const isCutOff = finishReason === 'length';
    const verdict = readVerdict(text, { isCutOff });
    if (verdict !== null) return verdict;
    const schemaHint = structuredOutput ? '' : ' If the provider supports it, turn on `structuredOutput`.';
    const hint = isCutOff ? ' It was cut off, so raise `maxOutputTokens` in `settings`.' : schemaHint;
    throw new TheoremkitError('CALLBACK_FAILED', `The model replied ${quote(text)} in place of A, B or tie.${hint}`);
  };
}
