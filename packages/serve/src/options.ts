import { TheoremkitError } from '@theoremkit/core';
import { SERVER_RULES } from '@theoremkit/core/internal/http';
import { checkOptions, checkValue, type OptionRule, type OptionRules, rule } from '@theoremkit/core/internal/options';
import type { Judge } from '@theoremkit/nash-inference';
import type { GenerateOptions, Reward } from '@theoremkit/sia-steering';
import type { ServerModel } from '@theoremkit/sia-steering/server';
import { isLoopback } from './http/guards.js';

export interface ServeOptions {
  /** The model server, such as `http://127.0.0.1:8080/v1`. An address without a path gets `/v1`. There is no default. */
  upstream: string;
  /** Sent to the upstream as a bearer token. A client's own key never is. Default: none. */
  upstreamKey?: string;
  /** Any address but a loopback one needs `apiKey`. Default: `'127.0.0.1'`. */
  host?: string;
  /** 0 takes a free one. Default: 8400. */
  port?: number;
  /** What clients must send as their bearer token. Default: none. */
  apiKey?: string;
  /** For `nash`: a function, or an address that answers `{ prompt, first, second }` with `{ probability }`. */
  judge?: Judge<string> | string;
  /** In place of `judge`: the name of a model on the upstream. */
  judgeModel?: string;
  /** What makes an answer better, for `judgeModel`. Default: being correct, helpful and clear. */
  rubric?: string;
  /** For `steer`, and for `nash` without a judge: a function, or an address that answers `{ prompt, texts }` with `{ scores }`. */
  reward?: Reward | string;
  /**
   * Gives the `value` for `steer`, and the settings that a request does not give. It gets `reward` as a function.
   * Default: `fromReward(reward)`, with the defaults of `stream`.
   */
  steering?: (model: ServerModel, reward: Reward | undefined) => GenerateOptions | PromiseLike<GenerateOptions>;
  /** The largest request. Default: 8 MiB. */
  maxBodyBytes?: number;
  /** The largest `n`. Default: 64. */
  maxN?: number;
  /** Further requests get 429. Default: 256. */
  maxConcurrent?: number;
  /** How long the upstream, the judge, the reward or a client that is being answered may be silent. Default: 30 minutes. */
  timeoutMs?: number;
  /** How long `close` lets requests run on. Default: 25 s. */
  drainMs?: number;
  /** Hears of each request as it ends. */
  onRequest?: (record: RequestRecord) => void;
}

/** What may be logged of a request. It holds none of the client's text. */
export interface RequestRecord {
  /** Such as `POST /v1/completions`, or `null` for a route that does not exist. */
  readonly route: string | null;
  /** `null` if the request was refused before that was known. */
  readonly mode: 'pass' | 'race' | 'nash' | 'steer' | null;
  /** An error's own status, even in a stream that began with 200. It is 499 if the client hung up. */
  readonly status: number;
  /** The error's `code`. */
  readonly error: string | null;
  readonly ms: number;
}

type Defaulted = 'host' | 'port' | 'maxBodyBytes' | 'maxN' | 'maxConcurrent' | 'timeoutMs' | 'drainMs';
export type Settings = ServeOptions & Required<Pick<ServeOptions, Defaulted>>;

const ADDRESS: OptionRule = {
  expected: 'an http or https address without a user or password, such as "http://127.0.0.1:8080/v1"',
  accepts(value) {
    if (!SERVER_RULES.baseURL.accepts(value)) return false;
    const { username, password } = new URL(value as string);
    return username + password === '';
  },
  secret: true,
};
const KEY: OptionRule = {
  expected: 'one or more ASCII characters without a space',
  accepts: (value) => typeof value === 'string' && /^[!-~]+$/.test(value),
  secret: true,
};
const NAME: OptionRule = {
  expected: 'text that is not empty',
  accepts: (value) => rule.text.accepts(value) && !!value,
};
const FUNCTION_OR_ADDRESS: OptionRule = { ...rule.either(rule.callback, ADDRESS), secret: true };

const RULES: OptionRules<ServeOptions> = {
  upstream: ADDRESS,
  upstreamKey: KEY,
  host: NAME,
  port: rule.integer(0, 65_535),
  apiKey: KEY,
  judge: FUNCTION_OR_ADDRESS,
  judgeModel: NAME,
  rubric: NAME,
  reward: FUNCTION_OR_ADDRESS,
  steering: rule.callback,
  // A longer body would not fit into a string.
  maxBodyBytes: rule.integer(1, 2 ** 28),
  maxN: rule.integer(1, 4096),
  maxConcurrent: rule.integer(1),
  timeoutMs: SERVER_RULES.timeoutMs,
  drainMs: rule.number(0, 2 ** 31 - 1),
  onRequest: rule.callback,
};

export function toSettings(options: ServeOptions): Settings {
  checkOptions(options, RULES);
  checkValue('upstream', options.upstream, ADDRESS);
  const { host = '127.0.0.1', port = 8400, maxBodyBytes = 8 * 2 ** 20, maxN = 64, maxConcurrent = 256 } = options;
  const { timeoutMs = 30 * 60_000, drainMs = 25_000 } = options;
  const settings = { ...options, host, port, maxBodyBytes, maxN, maxConcurrent, timeoutMs, drainMs };
  const problem = problemWith(settings);
  if (problem) throw new TheoremkitError('INVALID_OPTION', problem);
  return settings;
}

function problemWith({ upstream, host, port, apiKey, judge, judgeModel, rubric }: Settings): string | undefined {
  if (!apiKey && !isLoopback(host)) return 'Other machines can reach that `host`, so it needs `apiKey`.';
  if (judge && judgeModel) return 'Give either `judge` or `judgeModel`.';
  if (rubric && !judgeModel) return '`rubric` applies only to `judgeModel`.';
  const url = new URL(upstream);
  const isItself = url.port === String(port) && url.hostname.replace('localhost', '127.0.0.1') === host;
  return isItself ? '`upstream` is the address of this server itself. Choose another `port`.' : undefined;
}
