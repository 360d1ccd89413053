import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { SERVER_RULES } from '@theoremkit/core/internal/http';
import { checkOptions, checkValue, isRecord, type OptionRules, rule } from '@theoremkit/core/internal/options';

export interface OpenAIRolloutOptions extends ServerOptions {
  /** Default: the one in `body`, or none, which suits a server with one model. */
  model?: string;
  /**
   * The request, in the server's own names. With `messages` it is a chat, and with `prompt` a plain completion.
   * It cannot set `n`, `seed` or `rid`, or turn off `stream`.
   */
  body: Readonly<Record<string, unknown>>;
  /** Gets each piece of text, reasoning or refusal as it arrives, also from rollouts that are aborted later. */
  onToken?: (text: string, rollout: { index: number }) => void;
  /** Gets each event of the stream as the server sent it, for fields that a `Completion` does not have. */
  onChunk?: (chunk: Record<string, unknown>, rollout: { index: number }) => void;
  /** How a rollout is stopped: by closing its connection, or by first posting to SGLang's `/abort_request`. Default: `'disconnect'`. */
  cancel?: 'disconnect' | 'sglang';
  /** Hears of an abort request that SGLang refused or did not answer in 2 s. The connection is closed all the same. */
  onCancelError?: (error: Error) => void;
}

const RULES: OptionRules<OpenAIRolloutOptions> = {
  ...SERVER_RULES,
  model: rule.text,
  body: { expected: 'an object with `messages` or `prompt`', accepts: isRecord },
  onToken: rule.callback,
  onChunk: rule.callback,
  cancel: rule.oneOf('disconnect', 'sglang'),
  onCancelError: rule.callback,
};

export function checkRolloutOptions(options: OpenAIRolloutOptions): void {
  checkOptions(options, RULES);
  checkValue('baseURL', options.baseURL, RULES.baseURL);
  checkValue('body', options.body, RULES.body);
  const problem = problemWith(options.body);
  if (problem) throw new TheoremkitError('INVALID_OPTION', `\`body\` ${problem}`);
}

function problemWith({ messages, prompt, n, stream, seed, rid }: OpenAIRolloutOptions['body']): string | undefined {
  if ((messages === undefined) === (prompt === undefined)) return 'needs either "messages" or "prompt".';
  if (Array.isArray(prompt) && !prompt.every(Number.isInteger)) return 'takes one "prompt", as text or token ids.';
  if ((n ?? 1) !== 1) return 'cannot set "n", as one choice of a request cannot be aborted. Give `n` to the race.';
  if (stream === false) return 'cannot turn off "stream", which is how a server notices an abort.';
  if (seed !== undefined) return 'cannot set "seed", or all rollouts would be the same. Give `seed` to the race.';
  return rid === undefined ? undefined : 'cannot set "rid", as each rollout needs its own.';
}
