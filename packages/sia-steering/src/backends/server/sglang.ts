// SGLang's /completions spells a byte fragment in Latin-1, where it cannot be told from a letter such as "é", and decodes
// each token alone, which drops SentencePiece's leading space. Its own API gives token ids, which settle both.
import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { isRecord } from '@theoremkit/core/internal/options';
import { type TextCandidate, wholeText } from './candidates.js';
import { dig, isIntegers, isMissingRoute, nativeApi, noLogprobs, readLogprob, request } from './request.js';

export type CandidateSource = (prompt: string, k: number, signal?: AbortSignal) => Promise<TextCandidate[]>;

export function isSglang(choice: unknown): boolean {
  return isRecord(choice) && 'matched_stop' in choice;
}

export function sglangCandidates(options: ServerOptions, model: string | undefined): CandidateSource {
  const server = nativeApi(options);
  // On /completions, the model "base:adapter" chooses a LoRA adapter.
  let adapter = model?.match(/:([^:]+)$/)?.[1].trim();
  const texts = new Map<number, string | null>();

  const post = (path: string, body: object, signal?: AbortSignal): Promise<Record<string, unknown>> =>
    request(server, path, body, signal).catch((cause) => {
      if (!isMissingRoute(cause)) throw cause;
      throw new TheoremkitError(
        'SERVER_ERROR',
        `SGLang's /completions loses spaces and garbles parts of characters, so steering needs its /${path}, which is missing. Update SGLang, or let the proxy pass that route.`,
        { cause, status: cause.status },
      );
    });

  async function learn(tokens: readonly number[], signal?: AbortSignal): Promise<void> {
    // Only the first token of a text loses its space, so a token's text is what a second copy of it adds.
    const lists = tokens.flatMap((token) => [[token], [token, token]]);
    const { text } = await post('detokenize', { tokens: lists, skip_special_tokens: false }, signal);
    for (const [i, token] of tokens.entries()) {
      const [once, twice] = [wholeText(dig(text, 2 * i)), wholeText(dig(text, 2 * i + 1))];
      texts.set(token, once === null || twice === null ? null : twice.slice(once.length));
    }
  }

  async function generate(prompt: string, k: number, signal?: AbortSignal): Promise<unknown> {
    const body = {
      text: prompt,
      lora_path: adapter,
      sampling_params: { max_new_tokens: 1, temperature: 0 },
      return_logprob: true,
      top_logprobs_num: k,
    };
    return post('generate', body, signal).catch((error) => {
      if (!(body.lora_path && error?.status === 400 && /lora/i.test(error.message))) throw error;
      // /completions took this name, so the colon is part of the base model's.
      adapter = undefined;
      return generate(prompt, k, signal);
    });
  }

  return async (prompt, k, signal) => {
    const meta = dig(await generate(prompt, k, signal), 'meta_info');
    const entries = dig(meta, 'output_top_logprobs', 0);
    const tokens = Array.isArray(entries) && entries.map((entry) => dig(entry, 1));
    if (!isIntegers(tokens) || tokens.length === 0) throw noLogprobs();
    const unknown = tokens.filter((token) => !texts.has(token));
    if (unknown.length > 0) await learn(unknown, signal);
    const stoppedAt = dig(meta, 'finish_reason', 'matched');
    if (typeof stoppedAt === 'number') texts.set(stoppedAt, '');
    return tokens.map((token, i) => ({ text: texts.get(token) ?? null, logprob: readLogprob(dig(entries, i, 0)) }));
  };
}
