import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 50;
const LOG_KEPT = 4000;

/** @returns {Promise<number>} A loopback port that was free a moment ago. */
export async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (listener.address());
  await new Promise((resolve) => listener.close(resolve));
  return port;
}

/**
 * Starts llama.cpp's server from PATH on loopback, and waits until it has loaded the model.
 * @param {string} model The path of a GGUF file.
 * @param {{ slots?: number, contextSize?: number, threads?: number, flags?: string[] }} [options]
 *   `contextSize` is for each slot. One thread is left for the client, as the server's threads spin while they wait.
 * @returns {Promise<{ url: string, stop(): Promise<void> }>}
 */
export async function startLlamaServer(model, options = {}) {
  const { slots = 1, contextSize = 1024, threads = Math.max(1, availableParallelism() - 1), flags = [] } = options;
  const port = await freePort();
  const settings = { model, host: '127.0.0.1', port, parallel: slots, 'ctx-size': slots * contextSize, threads };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = spawn('llama-server', [...args, '--no-webui', ...flags], { stdio: ['ignore', 'ignore', 'pipe'] });
  await once(child, 'spawn').catch((cause) => {
    throw new Error('llama-server is not on PATH. It is part of llama.cpp, which conda-forge and Homebrew have.', {
      cause,
    });
  });

  let log = '';
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-LOG_KEPT);
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const closed = once(child, 'close').then(() => process.off('exit', kill));

  const url = `http://127.0.0.1:${port}`;
  while (!(await isReady(url))) {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error(`llama-server did not start:\n${log}`);
    await sleep(POLL_MS);
  }
  return {
    url,
    async stop() {
      kill();
      await closed;
    },
  };
}

/**
 * @param {string} url
 * @returns {Promise<boolean>}
 */
function isReady(url) {
  return fetch(`${url}/health`, { headers: { connection: 'close' } }).then(
    ({ ok }) => ok,
    () => false,
  );
}
