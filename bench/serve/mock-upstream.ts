// A model server that only waits: a chat's `max_tokens` is its mean length, and a token takes `token_ms`.
// It runs as a process of its own, and prints its address.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { createRandom } from '@theoremkit/core';

interface Asked {
  stream?: boolean;
  seed?: number;
  max_tokens: number;
  token_ms?: number;
}

const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;

const server = createServer(async (request, response) => {
  const send = (body: object): void =>
    void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  if (request.method === 'GET') return send({ data: [{ id: 'mock', owned_by: 'vllm' }] });
  const asked = (await json(request).catch(() => undefined)) as Asked | undefined;
  if (!asked) return;
  const { stream, seed, max_tokens: mean, token_ms: tokenMs = 0 } = asked;
  const length = seed === undefined ? mean : Math.ceil(-mean * Math.log(1 - createRandom(seed).float()));
  const usage = (tokens: number): object => ({ prompt_tokens: 1, completion_tokens: tokens });
  if (!stream) return send({ choices: [{ message: { content: ' word'.repeat(length) } }], usage: usage(length) });

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const startedAt = performance.now();
  let written = 0;
  const step = (): void => {
    if (response.destroyed) return;
    const due = tokenMs === 0 ? length : Math.min(length, Math.floor((performance.now() - startedAt) / tokenMs));
    for (; written < due; written++) {
      const logprobs = { content: [{ token: ' word', logprob: -1 }] };
      const choices = [{ delta: { content: ' word' }, logprobs, token_ids: [7] }];
      response.write(event({ choices, usage: usage(written + 1) }));
    }
    if (written < length) setTimeout(step, startedAt + (written + 1) * tokenMs - performance.now());
    else response.end(`${event({ prompt_token_ids: [1], choices: [{ finish_reason: 'stop' }] })}data: [DONE]\n\n`);
  };
  step();
});
server.listen({ host: '127.0.0.1', port: 0, backlog: 8192 }, () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
});
