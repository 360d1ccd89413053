import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

const COMMAND = join(import.meta.dirname, '../../bin/theoremkit.js');

/**
 * Starts `theoremkit serve` on a free port, and waits until it listens.
 * @param {string[]} flags
 * @param {{ cwd?: string, env?: Record<string, string>, nodeFlags?: string[] }} [options]
 */
export async function startServe(flags, { cwd, env, nodeFlags = [] } = {}) {
  const child = spawn(process.execPath, [...nodeFlags, COMMAND, 'serve', ...flags, '--port', '0'], {
    cwd,
    env: { ...process.env, THEOREMKIT_API_KEY: undefined, THEOREMKIT_UPSTREAM_KEY: undefined, ...env },
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const closed = once(child, 'close').finally(() => process.off('exit', kill));
  let output = '';
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += text;
      });
    }
    child.stdout.once('data', (text) => resolve(String(/http\S+\/v1/.exec(text))));
    closed.then(() => reject(new Error(`theoremkit serve did not start:\n${output}`)));
  });
  return {
    url,
    child,
    /** All that it has printed. */
    output: () => output,
    /** @returns {Promise<number | null>} The exit code after SIGTERM. */
    async stop() {
      child.kill('SIGTERM');
      return (await closed)[0];
    },
  };
}
