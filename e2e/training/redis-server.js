import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** @import { AddressInfo } from 'node:net' */

/**
 * A Redis server on a free loopback port, with its files in a folder of its own.
 * @param {string[]} flags
 */
export async function startRedis(...flags) {
  const folder = mkdtempSync(join(tmpdir(), 'theoremkit-redis-'));
  const port = await freePort();
  const settings = ['--bind', '127.0.0.1', '--port', String(port), '--dir', folder, '--save', '', ...flags];
  let server = await launch(settings);
  const kill = async () => {
    if (server.kill('SIGKILL')) await once(server, 'exit');
  };
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    /** Kills it, and starts it again on the same port and files. */
    async restart() {
      await kill();
      server = await launch(settings);
    },
    async stop() {
      await kill();
      rmSync(folder, { recursive: true });
    },
  };
}

/** @param {string[]} settings */
async function launch(settings) {
  const server = spawn('redis-server', settings, { stdio: ['ignore', 'pipe', 'inherit'] });
  const killOnExit = () => server.kill('SIGKILL');
  process.once('exit', killOnExit);
  let log = '';
  await new Promise((resolve, reject) => {
    server.once('error', reject);
    server.once('exit', () => {
      process.off('exit', killOnExit);
      reject(new Error(`redis-server ended:\n${log}`));
    });
    server.stdout.on('data', (text) => {
      log += text;
      if (log.includes('Ready to accept connections')) resolve(undefined);
    });
  });
  return server;
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = /** @type {AddressInfo} */ (probe.address());
  await once(probe.close(), 'close');
  return port;
}
