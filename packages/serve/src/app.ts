import type { RequestListener } from 'node:http';
import { type Request, type Response, Router } from 'express';
import { ApiError } from './http/api-error.js';
import { readBody } from './http/body.js';
import type { Exchange } from './http/exchange.js';
import { doorkeeper } from './http/guards.js';
import type { Traffic } from './http/traffic.js';
import { answerByNash } from './modes/nash.js';
import { answerByRace } from './modes/race.js';
import { Reply } from './modes/reply.js';
import { checkCount, MODES, modeOf, type Path, readRequest } from './modes/request.js';
import { answerBySteering } from './modes/steer.js';
import type { Settings } from './options.js';
import { forward } from './upstream/forward.js';
import type { Upstream } from './upstream/upstream.js';

const ANSWERS = { race: answerByRace, nash: answerByNash, steer: answerBySteering };
const ROUTES =
  'This server has POST /v1/chat/completions, POST /v1/completions and GET /v1/models. A base URL ends in /v1.';

export function createApp(settings: Settings, upstream: Upstream, traffic: Traffic): RequestListener {
  const admit = doorkeeper(settings.apiKey);

  const handler =
    (route: string | null, work: (exchange: Exchange, request: Request) => Promise<void>) =>
    (request: Request, response: Response): Promise<void> =>
      traffic.handle(route, response, async (exchange) => {
        admit(request.headers);
        traffic.enter(exchange);
        await work(exchange, request);
      });

  async function complete(path: Path, exchange: Exchange, request: Request): Promise<void> {
    const { bytes, body } = await readBody(request, settings.maxBodyBytes, exchange.signal);
    const mode = modeOf(body);
    exchange.mode = mode ?? 'pass';
    checkCount(body, settings.maxN);
    if (mode) {
      const asked = readRequest(path, body, mode);
      return ANSWERS[mode](asked, { settings, upstream, signal: exchange.signal, reply: new Reply(exchange, asked) });
    }
    // The bytes go on as they came, unless one of our fields is there as `null`.
    const hasNull = MODES.some((name) => name in body);
    for (const name of MODES) delete body[name];
    return forward(upstream, exchange, path, hasNull ? Buffer.from(JSON.stringify(body)) : bytes);
  }

  // Only the router: a whole app swaps the prototype of each request and response, which slows all of node:http.
  const router = Router();
  for (const path of ['chat/completions', 'completions'] as const) {
    router.post(
      `/v1/${path}`,
      handler(`POST /v1/${path}`, (...parts) => complete(path, ...parts)),
    );
  }
  router.get(
    '/v1/models',
    handler('GET /v1/models', (exchange) => {
      exchange.mode = 'pass';
      return forward(upstream, exchange, 'models');
    }),
  );
  const unknown = handler(null, () => Promise.reject(new ApiError(404, 'unknown_route', ROUTES)));
  router.use(unknown);
  return (request, response) => router(request as Request, response as Response, () => response.destroy());
}
