import { TheoremkitError } from '@theoremkit/core';
import { parseStored, quote } from '@theoremkit/core/internal';
import type { Tree } from '@theoremkit/splinter-trees';
import { inFile } from './in-file.js';

/** Opens a saved model with the library that its format belongs to. */
export async function loadModel(path: string): Promise<Tree> {
  const { readText } = await import('@theoremkit/io/node');
  const text = await readText(path);
  return inFile(path, async () => {
    const stored = parseStored(text);
    if (stored.format === 'theoremkit/tree') return (await import('@theoremkit/splinter-trees')).Tree.fromJSON(stored);
    throw new TheoremkitError(
      'INVALID_FORMAT',
      `The format ${quote(stored.format)} is not a model that this version knows.`,
    );
  });
}
