import { TheoremkitError } from '@theoremkit/core';
import type { Tree } from '@theoremkit/splinter-trees';
import { type Command, Option } from 'commander';
import { loadModel } from '../models.js';
import { checkOutputs, deliver } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';

interface Flags {
  to: keyof typeof EXPORTERS;
  table?: string;
  output?: string;
}

const EXPORTERS = {
  sql: (model, table) => model.toSQL({ table }),
  js: (model) => model.toJavaScript(),
  svg: async (model) => (await import('@theoremkit/report')).treeToSvg(model),
  dot: async (model) => (await import('@theoremkit/report')).treeToDot(model),
  rules: (model) =>
    model
      .toRules()
      .map(({ text }) => text)
      .join('\n'),
} satisfies Record<string, (model: Tree, table?: string) => string | Promise<string>>;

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
      await deliver(output, [`${await EXPORTERS[to](await loadModel(path), table)}\n`], terminal);
    });
}
