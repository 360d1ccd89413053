import { join } from 'node:path';
import { entryNames, packageNames } from '../../../scripts/workspace.js';
import { GENERATED, ROOT } from './pages.js';

export interface ApiEntry {
  /** What follows `@theoremkit/` in an import. */
  readonly name: string;
  readonly folder: string;
  readonly source: string;
  readonly page: string;
}

const NOT_PUBLIC = ['cli', 'core/internal'];

export function apiEntries(): ApiEntry[] {
  return packageNames(ROOT)
    .flatMap((folder) =>
      entryNames(join(ROOT, 'packages', folder)).map((entry) => {
        const name = entry === 'index' ? folder : `${folder}/${entry}`;
        return { name, folder, source: `packages/${folder}/src/${entry}.ts`, page: `${GENERATED}/api/${name}.md` };
      }),
    )
    .filter(({ name }) => !NOT_PUBLIC.includes(name));
}
