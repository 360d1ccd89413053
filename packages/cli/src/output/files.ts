import { type BigIntStats, fstatSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { TheoremkitError } from '@theoremkit/core';
import type { Terminal } from './terminal.js';

const STANDARD_INPUT = 0;

/**
 * Refuses, before any work is done, outputs that have no folder or would replace an input or each other.
 * `outputs` maps option names to paths.
 */
export function checkOutputs(
  outputs: Record<string, string | undefined>,
  inputs: readonly (string | undefined)[],
): void {
  const taken = new Map(inputs.filter((path) => path !== undefined).map((path) => [identify(path), 'an input file']));
  for (const [option, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    if (path === '-' || stat(path)?.isDirectory()) {
      throw new TheoremkitError('INVALID_OPTION', `\`${option}\` needs the name of a file, got ${path}.`);
    }
    if (!stat(dirname(path))?.isDirectory()) {
      throw new TheoremkitError(
        'FILE_ACCESS',
        `\`${option}\` cannot write ${path}: there is no folder ${dirname(path)}.`,
      );
    }
    const clash = taken.get(identify(path));
    if (clash && stat(path)?.isFile() !== false) {
      throw new TheoremkitError(
        'INVALID_OPTION',
        `\`${option}\` would overwrite ${clash}, ${path}. Choose another name.`,
      );
    }
    taken.set(identify(path), `the file of \`${option}\``);
  }
}

/** What a report calls its input. Standard input has no name. */
export function sourceName(path: string): string | undefined {
  return path === '-' ? undefined : basename(path);
}

/** Writes a file if its flag was given. */
export async function saveOutput(
  path: string | undefined,
  content: () => string | Iterable<string>,
  terminal: Terminal,
): Promise<void> {
  if (path === undefined) return;
  const { writeFile } = await import('@theoremkit/io/node');
  await writeFile(path, content());
  terminal.note(`Wrote ${path}`);
}

/** Writes to the file of `--output`, or else to standard output. */
export function deliver(path: string | undefined, chunks: Iterable<string>, terminal: Terminal): Promise<void> {
  return path === undefined ? terminal.print(chunks) : saveOutput(path, () => chunks, terminal);
}

export function isSameFile(path: string, other: string): boolean {
  return identify(path) === identify(other);
}

/** The same for two paths to one file, through links or not, or behind standard input. */
function identify(path: string): string {
  const found = stat(path);
  return found ? `${found.dev}:${found.ino}` : resolve(path);
}

function stat(path: string): BigIntStats | undefined {
  try {
    return path === '-' ? fstatSync(STANDARD_INPUT, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}
