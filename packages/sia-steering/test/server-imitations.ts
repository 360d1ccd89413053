// One model behind imitations of how each server spells its tokens, after the source of vLLM 0.36 and SGLang 1.0.
// None of them is the real server. The end-to-end tests have llama.cpp's.

const bytesOf = (piece) => (typeof piece === 'string' ? [...new TextEncoder().encode(piece)] : piece);
const textOf = (pieces) => new TextDecoder().decode(Uint8Array.from(pieces.flatMap(bytesOf)));
const isFragment = (piece) => typeof piece !== 'string';
const refusal = (message, status = 400) => Response.json({ error: { message } }, { status });

export const PROMPT = 'Say:';

/**
 * A model whose likeliest continuation of `prompt` is `script`, which holds texts and byte arrays and stops at its last.
 * `rivals` are the other candidates at each step. A SentencePiece vocabulary drops the space that starts a text.
 */
export function scripted(script, { rivals = [], prompt = PROMPT, sentencePiece = false } = {}) {
  const vocabulary = [...script, ...rivals];
  const decode = (pieces) => textOf(pieces).replace(sentencePiece ? /^ / : /^/, '');
  function run(text, tokens, k = 0) {
    const at = script.findIndex((_, i) => prompt + textOf(script.slice(0, i)) === text);
    if (at < 0) throw new Error(`The text has left the script: ${text}`);
    const top = [script[at], ...rivals].slice(0, k).map((piece, rank) => ({ piece, logprob: -rank }));
    const written = textOf(script.slice(0, -1).slice(at, at + tokens)).replace(/\uFFFD+$/, '');
    return { top, written, finish_reason: at + tokens >= script.length ? 'stop' : 'length' };
  }
  return { vocabulary, decode, run };
}

function completion(model, { prompt, max_tokens, logprobs: k }, spell, extras = {}) {
  const { top, written, finish_reason } = model.run(prompt, max_tokens, k);
  // Of tokens that are spelt alike, the least likely is left.
  const keyed = Object.fromEntries(top.map(({ piece, logprob }) => [spell(piece), logprob]));
  const logprobs = k
    ? { tokens: [spell(top[0].piece)], token_logprobs: [top[0].logprob], top_logprobs: [keyed] }
    : null;
  return { choices: [{ text: written, finish_reason, logprobs, ...extras }] };
}

export function vllm(model, { spell = (piece) => (isFragment(piece) ? '' : piece) } = {}) {
  return {
    '/v1/completions': (body) =>
      body.logprobs > 20
        ? refusal(`Requested sample logprobs of ${body.logprobs}, which is greater than max allowed: 20`)
        : completion(model, body, spell, { stop_reason: null }),
  };
}

export function openai(model) {
  const spell = (piece) => (isFragment(piece) ? `bytes:${piece.map((b) => `\\x${b.toString(16)}`).join('')}` : piece);
  return {
    '/v1/completions': (body) =>
      body.logprobs > 5
        ? refusal(`${body.logprobs} is greater than the maximum of 5 - 'logprobs'`)
        : completion(model, body, spell),
  };
}

export function sglang(model, { adapters = [] } = {}) {
  const spell = (piece) => (isFragment(piece) ? String.fromCharCode(...piece) : model.decode([piece]));
  const idOf = (piece) => model.vocabulary.indexOf(piece);
  return {
    '/v1/completions': (body) => completion(model, body, spell, { matched_stop: null }),
    '/generate': ({ text, sampling_params, top_logprobs_num, lora_path }) => {
      if (lora_path && !adapters.includes(lora_path)) return refusal('A LoRA adapter was asked for that is not loaded');
      const { top, finish_reason: type } = model.run(text, sampling_params.max_new_tokens, top_logprobs_num);
      const finish_reason = type === 'stop' ? { type, matched: idOf(top[0].piece) } : { type };
      const entries = top.map(({ piece, logprob }) => [logprob, idOf(piece), null]);
      return { meta_info: { finish_reason, output_top_logprobs: [entries] } };
    },
    '/detokenize': ({ tokens }) => ({ text: tokens.map((ids) => model.decode(ids.map((id) => model.vocabulary[id]))) }),
  };
}

const CONTROLS = ['<start>', '<user>', '<assistant>', '<over>'];
const FIRST_ID = 1000;

/** The tokenizer routes of a chat model that has a start token, beside the routes `own`. */
export function tokenizerRoutes(kind, own) {
  const spell = (text) => text.match(new RegExp(`${CONTROLS.join('|')}|.`, 'gs'));
  const idOf = (piece) => FIRST_ID + (CONTROLS.includes(piece) ? CONTROLS.indexOf(piece) : piece.charCodeAt(0));
  const decode = (ids) => ids.map((id) => CONTROLS[id - FIRST_ID] ?? String.fromCharCode(id - FIRST_ID)).join('');
  return {
    '/tokenize': ({ messages, prompt, add_special_tokens, return_token_strs }) => {
      const turns = messages?.map(({ role, content }) => `<${role}>${content}<over>`).join('');
      const pieces = spell(turns ? `<start>${turns}<assistant>` : (add_special_tokens ? '<start>' : '') + prompt);
      return { tokens: pieces.map(idOf), token_strs: kind === 'vllm' && return_token_strs ? pieces : undefined };
    },
    '/detokenize': ({ tokens }) => {
      if (kind === 'vllm') return { prompt: decode(tokens) };
      if (tokens.flat()[0] < FIRST_ID) return own['/detokenize']({ tokens });
      return { text: Array.isArray(tokens[0]) ? tokens.map(decode) : decode(tokens) };
    },
  };
}

/** Server options whose `fetch` answers from `routes`, and the bodies that it was sent. */
export function connect(routes) {
  const bodies = [];
  const fetch = async (url, { body = '{}' }) => {
    bodies.push(JSON.parse(body));
    const reply = routes[new URL(url).pathname]?.(bodies.at(-1)) ?? refusal('Not Found', 404);
    return reply instanceof Response ? reply : Response.json(reply);
  };
  return { server: { baseURL: 'http://127.0.0.1:8000/v1', fetch }, bodies };
}
