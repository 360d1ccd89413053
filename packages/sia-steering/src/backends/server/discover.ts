import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { SERVER_RULES } from '@theoremkit/core/internal/http';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { quote, quoteList } from '@theoremkit/core/internal/text';
import type { LanguageModel } from '../../language-model.js';
import { completionsModel } from './completions.js';
import { ollamaRefusal } from './completions-api.js';
import { llamaServerModel } from './llama-server.js';
import { dig, isMissingRoute, request } from './request.js';

export interface ServerModelOptions extends ServerOptions {
  /** Default: the server's only model. */
  model?: string;
  /** Cancels the questions that identify the server. */
  signal?: AbortSignal;
}

export interface ServerModel extends LanguageModel {
  /** What the server calls the model. */
  readonly name: string;
  readonly kind: 'llama.cpp' | 'vllm' | 'sglang' | 'other';
  /** The largest `topK` that this kind of server allows with its default settings. */
  readonly mostCandidates: number;
}

const KINDS = new Map<unknown, Pick<ServerModel, 'kind' | 'mostCandidates'>>([
  ['llamacpp', { kind: 'llama.cpp', mostCandidates: Infinity }],
  ['vllm', { kind: 'vllm', mostCandidates: 20 }],
  ['sglang', { kind: 'sglang', mostCandidates: Infinity }],
]);

/**
 * Asks a server what it is and which model it has, and gives the back end that suits it. `baseURL` may leave out `/v1`.
 * @example const model = await serverModel({ baseURL: 'http://127.0.0.1:8080' });
 */
export async function serverModel(options: ServerModelOptions): Promise<ServerModel> {
  checkOptions(options, { ...SERVER_RULES, model: rule.text, signal: rule.signal });
  checkValue('baseURL', options.baseURL, SERVER_RULES.baseURL);
  const { model: wanted, signal, ...given } = options;
  const { server, models } = await listModels(given, signal);
  const names = models.map((entry) => String(dig(entry, 'id')));
  const owner = dig(models, Math.max(names.indexOf(wanted as string), 0), 'owned_by');
  if (owner === 'library') throw ollamaRefusal();
  if (wanted === undefined ? names.length !== 1 : !names.includes(wanted)) {
    const problem =
      wanted === undefined ? "Choose one of the server's models" : `The server has no ${quote(wanted)}. Choose one`;
    throw new TheoremkitError('INVALID_OPTION', `${problem} with \`model\`: ${quoteList(names)}.`);
  }
  const name = wanted ?? names[0];
  const traits = KINDS.get(owner) ?? { kind: 'other', mostCandidates: 10 };
  const connect = traits.kind === 'llama.cpp' ? llamaServerModel : completionsModel;
  return { ...connect({ ...server, model: name }), name, ...traits };
}

async function listModels(
  given: ServerOptions,
  signal: AbortSignal | undefined,
): Promise<{ server: ServerOptions; models: unknown[] }> {
  const url = new URL(given.baseURL);
  const path = url.pathname.replace(/\/+$/, '');
  for (const pathname of path.endsWith('/v1') ? [path] : [`${path}/v1`, path]) {
    const server = { ...given, baseURL: Object.assign(new URL(url), { pathname }).href };
    const reply = await request(server, 'models', undefined, signal).catch((error) => {
      if (isMissingRoute(error)) return undefined;
      throw error;
    });
    if (Array.isArray(reply?.data) && reply.data.length > 0) return { server, models: reply.data };
  }
  throw new TheoremkitError(
    'SERVER_ERROR',
    `${url.origin}${path} lists no models. \`baseURL\` must be the address of an OpenAI-style server, such as llama-server.`,
  );
}
