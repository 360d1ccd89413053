import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { serve } from '../src/index.js';

export const CHAT = { model: 'm', messages: [{ role: 'user', content: 'Hi' }] };
export const JSON_TYPE = { 'content-type': 'application/json' };
export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });
export const event = (data) => `data: ${JSON.stringify(data)}\n\n`;

/** A server on loopback. `answer` gets each call; an object that it returns is sent as JSON. */
export async function mockServer(answer, owner = 'someone') {
  const calls = [];
  const server = createServer(async (incoming, response) => {
    let text = '';
    for await (const chunk of incoming) text += chunk;
    const json = (body, status = 200) => void response.writeHead(status, JSON_TYPE).end(JSON.stringify(body));
    if (incoming.url.startsWith('/v1/models')) {
      const owned_by = typeof owner === 'function' ? owner() : owner;
      return owned_by ? json({ data: [{ id: 'm', owned_by }] }) : json({}, 500);
    }
    const send = (...chunks) => {
      if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(chunks.map(event).join(''));
    };
    const call = {
      index: calls.length,
      path: incoming.url,
      headers: incoming.headers,
      text,
      body: text && JSON.parse(text),
      response,
      json,
      send,
      /** Streams a whole chat answer of one token for each letter, after a prompt of 5. */
      say(content, choice = {}) {
        send({ model: 'm', choices: [{ delta: { content }, finish_reason: 'stop', ...choice }] });
        call.end({ choices: [], usage: { prompt_tokens: 5, completion_tokens: content.length } });
      },
      end(...chunks) {
        send(...chunks);
        response.end('data: [DONE]\n\n');
      },
      isCancelled: false,
    };
    response.on('close', () => {
      call.isCancelled = !response.writableEnded;
    });
    calls.push(call);
    const reply = await answer(call);
    if (reply) json(reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, calls };
}

/** Our server, in front of a mock. */
export async function inFrontOf(answer, { owner, ...options } = {}) {
  const upstream = await mockServer(answer, owner);
  const records = [];
  const onRequest = (record) => records.push(record);
  const server = await serve({ upstream: upstream.url, port: 0, drainMs: 0, onRequest, ...options });
  onTestFinished(server.close);

  /** Starts a request, and gives it with the promise of its response. `fetch` could not set Host. */
  function open(path, { method = 'POST', headers = JSON_TYPE } = {}) {
    const outgoing = request(`${server.url}/${path}`, { method, headers, agent: false });
    const response = once(outgoing, 'response').then(([incoming]) => incoming);
    response.catch(() => {});
    outgoing.on('error', () => {});
    return { outgoing, response };
  }
  function start(body, { path = body?.prompt ? 'completions' : 'chat/completions', ...settings } = {}) {
    const opened = open(path, settings);
    opened.outgoing.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    return opened;
  }
  const post = async (body, settings) => readReply(await start(body, settings).response);
  return { ...server, calls: upstream.calls, upstream: upstream.url, records, open, start, post };
}

export async function readReply(incoming) {
  let text = '';
  for await (const chunk of incoming.setEncoding('utf8')) text += chunk;
  const { statusCode: status, headers } = incoming;
  return headers['content-type'] === 'application/json'
    ? { status, headers, text, body: JSON.parse(text) }
    : { status, headers, text, events: eventsIn(text) };
}

export function eventsIn(text) {
  return [...text.matchAll(/^data: (\{.*)$/gm)].map(([, data]) => JSON.parse(data));
}

/** What a refusal looks like. */
export const refusal = (status, error = {}) => ({ status, body: { error } });
