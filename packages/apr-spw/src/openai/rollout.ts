import { TheoremkitError } from '@theoremkit/core';
import { isBusyStatus, postJsonOnce, ServerBusy, withRetries } from '@theoremkit/core/internal/http';
import { abortable, onAbort } from '@theoremkit/core/internal/work';
import type { RolloutContext } from '../race/race.js';
import { type Completion, CompletionBuilder } from './completion.js';
import { readEvents } from './events.js';
import { checkRolloutOptions, type OpenAIRolloutOptions } from './options.js';
import { abortRequest, newRequestId } from './sglang.js';

/**
 * A rollout for `race`: one streamed request to an OpenAI-compatible server, which stops when its signal aborts.
 * It rejects with `SERVER_ERROR` unless the server says that the answer is complete.
 *
 * A request that a busy server turns away is sent again with its seed. The wait is only more latency, which the weights
 * allow for. An answer that has begun is never drawn again: long ones break more often, so that would favour short ones.
 * It is always streamed, as llama.cpp does not notice the abort of any other request while it streams to someone else.
 * @example race(openAIRollout({ baseURL, body: { messages, max_tokens: 512 } }), { n: 16, k: 8 });
 */
export function openAIRollout(
  options: OpenAIRolloutOptions,
): (context?: Partial<RolloutContext>) => Promise<Completion> {
  checkRolloutOptions(options);
  const { model, body, onToken, onChunk, cancel, onCancelError, ...reach } = options;
  // Node 20 fails on a connection that llama.cpp has closed after an earlier stream, so none is used twice.
  const server = { ...reach, headers: { connection: 'close', ...reach.headers } };
  const path = body.messages === undefined ? 'completions' : 'chat/completions';
  const request = {
    ...body,
    model: model ?? body.model,
    stream: true,
    stream_options: { include_usage: true, ...Object(body.stream_options) },
  };

  return async ({ index = 0, signal, seed } = {}) => {
    signal?.throwIfAborted();
    // A copy, since the caller may add to its messages while this waits, or before the result is written.
    const sent = JSON.parse(JSON.stringify({ ...request, seed }));
    let rid: string | undefined;
    const connection = new AbortController();
    const stop = async (): Promise<void> => {
      try {
        // First, since SGLang ignores an abort for a request that it no longer tracks.
        if (rid) await abortRequest(server, rid);
      } catch (error) {
        onCancelError?.(error as Error);
      } finally {
        connection.abort();
      }
    };
    const generate = async (): Promise<Completion> => {
      rid = cancel === 'sglang' ? newRequestId() : undefined;
      const completion = new CompletionBuilder(sent.messages ?? sent.prompt);
      const response = await postJsonOnce(server, path, { ...sent, rid }, connection.signal);
      await readEvents(response, (chunk) => {
        const text = completion.add(chunk);
        onChunk?.(chunk, { index });
        if (text !== '' && !signal?.aborted) onToken?.(text, { index });
      }).catch((error) => {
        // SGLang reports a full queue within a stream that it has already accepted.
        const isTurnedAway = error instanceof TheoremkitError && isBusyStatus(error.status) && !completion.hasBegun;
        throw isTurnedAway ? new ServerBusy(error.message, error.status) : error;
      });
      return completion.finish();
    };

    const interrupt = new AbortController();
    const stopListening = onAbort(signal, () => interrupt.abort(signal?.reason));
    try {
      return await abortable(withRetries(generate, server, interrupt.signal), interrupt.signal);
    } catch (error) {
      // Nobody awaits an aborted rollout, so a listener that throws has nowhere to report to.
      stop().catch(() => {});
      throw error;
    } finally {
      stopListening();
    }
  };
}
