import { TheoremkitError } from '@theoremkit/core';
import { type Command, Option } from 'commander';
import { loadModel, type SavedModel } from '../models.js';
import { checkOutputs, deliver } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';
import { refuseSet } from '../trees/saved-set.js';

interface Flags {
  to: keyof typeof EXPORTERS;
  table?: string;
  output?: string;
}

/** Each gives `undefined` for a model that has no such form. */
const EXPORTERS = {
  sql: (model, table) => model.toSQL?.({ table }),
  js: (model) => model.toJavaScript?.(),
  svg: (model) => draw(model, 'treeToSvg'),
  dot: (model) => draw(model, 'treeToDot'),
  rules: (model) =>
    model
      .toRules?.()
      .map(({ text }) => text)
      .join('\n') ?? String(model),
} satisfies Record<string, (model: SavedModel, table?: string) => string | undefined | Promise<string | undefined>>;

async function draw(model: SavedModel, form: 'treeToSvg' | 'treeToDot'): Promise<string | undefined> {
  const { Tree } = await import('@theoremkit/splinter-trees');
  return model instanceof Tree ? (await import('@theoremkit/report'))[form](model) : undefined;
}

export function addExportCommand(program: Command, terminal: Terminal): void {
  program
    .command('export')
    .description('print a saved model for use elsewhere')
    .argument('<model>', 'a file written by --save')
    .addOption(new Option('--to <form>', 'the form to print').choices(Object.keys(EXPORTERS)).makeOptionMandatory())
    .option('--table <name>', 'for sql: a whole SELECT from this table, not just the CASE expression')
    .option('--output <file>', 'write to this file instead')
    .action(async (path: string, { to, table, output }: Flags) => {
      if (table !== undefined && to !== 'sql') throw new TheoremkitError('INVALID_OPTION', '`table` needs `to` sql.');
      checkOutputs({ output }, [path]);
      const model = await loadModel(path);
      await refuseSet(model, path);
      const text = await EXPORTERS[to](model, table);
      if (text === undefined) {
        throw new TheoremkitError('INVALID_OPTION', `The kind of model in ${path} cannot be exported \`to\` ${to}.`);
      }
      await deliver(output, [`${text}\n`], terminal);
    });
}
