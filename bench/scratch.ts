import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'theoremkit-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

/** A path in a folder that goes when the benchmark ends. */
export function scratchPath(name: string): string {
  return join(folder, name);
}
