import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { TheoremkitError } from '@theoremkit/core';
import { createApp } from './app.js';
import { Traffic } from './http/traffic.js';
import { type ServeOptions, toSettings } from './options.js';
import { Upstream } from './upstream/upstream.js';

export interface RunningServer {
  /** The base URL for clients, such as `http://127.0.0.1:8400/v1`. */
  readonly url: string;
  /** Takes no more requests, and waits for those under way. After `drainMs` they get a 503. */
  close(): Promise<void>;
}

// Longer than clients and load balancers keep an idle connection, so that they never send on one that is closing.
const KEEP_ALIVE_MS = 75_000;
const RECEIVE_MS = 120_000;
const BACKLOG = 4096;

/**
 * Starts an OpenAI-compatible server in front of `upstream`. Requests with `race`, `nash` or `steer` get that method,
 * and the others pass through.
 * @example const { url, close } = await serve({ upstream: 'http://127.0.0.1:8080', judgeModel: 'my-model' });
 */
export async function serve(options: ServeOptions): Promise<RunningServer> {
  const settings = toSettings(options);
  const { host, port } = settings;
  const upstream = new Upstream(settings);
  const traffic = new Traffic(settings);
  const limits = { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: RECEIVE_MS };
  const server = createServer(limits, createApp(settings, upstream, traffic));
  await once(server.listen({ host, port, backlog: BACKLOG }), 'listening').catch((cause) => {
    const message =
      cause.code === 'EADDRINUSE'
        ? `Port ${port} is taken. Choose another \`port\`.`
        : `Cannot listen on port ${port} of that \`host\` (${cause.code}).`;
    throw new TheoremkitError('INVALID_OPTION', message, { cause });
  });

  async function drain(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    await traffic.drain();
    server.closeAllConnections();
    upstream.agent.destroy();
    await closed;
  }

  const bound = server.address() as AddressInfo;
  let draining: Promise<void> | undefined;
  return {
    url: `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}/v1`,
    close: () => (draining ??= drain()),
  };
}
