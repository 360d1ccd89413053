import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { snippetsOf, workFolder } from '../snippets.js';

/** A folder with the files of the package's guide, each of which names itself in its first line. */
export function guideFolder() {
  const folder = workFolder();
  for (const { source } of snippetsOf('docs/guides/loscar-sgd.md', 'ts')) {
    writeFileSync(join(folder, source.match(/^\/\/ ([\w-]+\.js)/)[1]), source);
  }
  return folder;
}
