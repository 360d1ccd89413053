import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { startServe } from 'theoremkit-e2e/serve/start.js';
import type { Result } from '../result.js';

export interface Rig {
  readonly upstream: string;
  readonly proxy: string;
  /** The server's, in MB. */
  memory(): Promise<{ live: number; resident: number }>;
}

export const CHAT = { model: 'mock', messages: [{ role: 'user', content: 'Name a fruit. '.repeat(70) }] };

const agent = new Agent({ keepAlive: true });
const beside = (name: string): URL => new URL(name, import.meta.url);

/** Posts a chat, and gives the whole reply. */
export async function chat(baseURL: string, body: object): Promise<string> {
  const headers = { 'content-type': 'application/json' };
  const sent = request(`${baseURL}/chat/completions`, { method: 'POST', agent, headers }).end(JSON.stringify(body));
  const [response] = await once(sent, 'response');
  const reply = await text(response);
  if (response.statusCode !== 200) throw new Error(`${baseURL} answered ${response.statusCode}: ${reply}`);
  return reply;
}

/** Runs `measure` with the mock and `theoremkit serve`, each in its own process. The server has its defaults, and logs. */
export async function* withRig(measure: (rig: Rig) => AsyncGenerator<Result>): AsyncGenerator<Result> {
  const mock = spawn(process.execPath, [fileURLToPath(beside('mock-upstream.js'))], { stdio: ['ignore', 'pipe', 2] });
  try {
    const upstream = String(await once(mock.stdout as NodeJS.ReadableStream, 'data')).trim();
    const nodeFlags = ['--expose-gc', '--import', beside('report-memory.js').href];
    const server = await startServe(['--upstream', upstream], { nodeFlags });
    const memory: Rig['memory'] = async () => {
      server.child.kill('SIGUSR2');
      for (;;) {
        const found = /\{.*\}/.exec(String(await once(server.child.stdout, 'data')));
        if (found) return JSON.parse(found[0]);
      }
    };
    try {
      yield* measure({ upstream, proxy: server.url, memory });
    } finally {
      await server.stop();
    }
  } finally {
    mock.kill();
    agent.destroy();
  }
}
