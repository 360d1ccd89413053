import http from 'node:http';
import https from 'node:https';
import type { ServerOptions } from '@theoremkit/core';
import { UNTIMED_DISPATCHER } from '@theoremkit/core/internal/http';
import { upstreamError } from '../http/api-error.js';
import type { Settings } from '../options.js';
import { askUpstream, readWhole } from './request.js';

/** The servers whose own extensions we use, by the `owned_by` of their models. */
const KINDS = ['llamacpp', 'vllm', 'sglang'] as const;
export type Kind = (typeof KINDS)[number] | 'other';

/** Under the 5 s after which llama.cpp, vLLM and SGLang close an idle connection. */
const IDLE_MS = 4000;
/** Another server, or another model, may have taken the address since. */
const KIND_KEPT_MS = 60_000;

/** A redirect would take the key and the prompt to an address that nobody chose. */
export const directFetch: typeof fetch = (url, init) =>
  fetch(url, { ...init, redirect: 'manual', dispatcher: UNTIMED_DISPATCHER } as RequestInit);

/** The model server behind this one. */
export class Upstream {
  readonly agent: http.Agent;
  /** For the libraries' adapters. */
  readonly server: ServerOptions & { timeoutMs: number };
  /** For llama.cpp's own routes, which stand beside `/v1`. */
  readonly root: ServerOptions;
  #known: { kind: Kind; until: number } | undefined;

  constructor({ upstream, upstreamKey, timeoutMs }: Settings) {
    const url = new URL(upstream);
    url.pathname = url.pathname.replace(/\/+$/, '') || '/v1';
    this.server = { baseURL: url.href, apiKey: upstreamKey, timeoutMs, fetch: directFetch };
    url.pathname = url.pathname.replace(/\/v1$/, '');
    this.root = { ...this.server, baseURL: url.href };
    this.agent = new (url.protocol === 'https:' ? https : http).Agent({ keepAlive: true, timeout: IDLE_MS });
  }

  async kind(signal: AbortSignal): Promise<Kind> {
    if (this.#known && performance.now() < this.#known.until) return this.#known.kind;
    const reply = await askUpstream(this, 'models', undefined, signal);
    const owner = /"owned_by"\s*:\s*"(\w+)"/.exec(String(await readWhole(reply)))?.[1];
    const kind = KINDS.find((name) => name === owner) ?? 'other';
    // llama.cpp answers 503 while it loads. Going on as with another server would lose the token ids.
    if ([429, 500, 502, 503, 504].includes(reply.status)) {
      throw upstreamError(reply.status, `The upstream answered ${reply.status} when asked for its models.`);
    }
    this.#known = { kind, until: performance.now() + KIND_KEPT_MS };
    return kind;
  }
}
