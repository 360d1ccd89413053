import { Writable } from 'node:stream';
import type { main } from '@theoremkit/cli';

// By its path, since tsx would take the package's name to mean its source.
const built: { main: typeof main } = await import(new URL('../../packages/cli/dist/index.js', import.meta.url).href);

/** Runs the built command in this process, and gives what it printed. */
export async function theoremkit(args: readonly string[]): Promise<string> {
  const text = { stdout: '', stderr: '' };
  const into = (name: keyof typeof text): Writable =>
    new Writable({
      write(chunk, _, done) {
        text[name] += chunk;
        done();
      },
    });
  const code = await built.main(args, { stdout: into('stdout'), stderr: into('stderr') });
  if (code === 2) throw new Error(`\`theoremkit ${args.join(' ')}\` is no longer accepted:\n${text.stderr}`);
  return text.stdout;
}
