const REPLIES: Record<string, object> = {
  '/v1/models': { data: [{ id: 'sample', owned_by: 'vllm' }] },
  '/tokenize': { tokens: [1], token_strs: [] },
  '/detokenize': { prompt: ':' },
  '/v1/completions': { choices: [{ text: '', logprobs: { top_logprobs: [{ ' yes': -0.6, ' no': -0.8 }] } }] },
};

/** Answers this process's requests as a model server would, so that `steer` has a result whose fields can be listed. */
export function imitateUpstream(): void {
  globalThis.fetch = async (url) => {
    const reply = REPLIES[new URL(String(url)).pathname];
    return Response.json(reply ?? {}, { status: reply ? 200 : 404 });
  };
}
