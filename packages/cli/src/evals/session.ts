import type * as Report from '@theoremkit/report';
import { inFile } from '../in-file.js';
import { checkOutputs, saveOutput, sourceName } from '../output/files.js';
import type { Terminal, Warn } from '../output/terminal.js';
import type { EvalsFlags } from './flags.js';

type Forms<Result> = readonly [
  toText: (result: Result) => string,
  toHtml: (result: Result, options: Report.PageOptions) => string,
];

export interface Session {
  readonly library: typeof import('@theoremkit/behavior-geometry');
  readonly reader: typeof import('./read.js');
  readonly report: typeof Report;
  readonly warn: Warn;
  /** Prints the result with all warnings so far, and writes its page. */
  show<Result extends { warnings: readonly string[] }>(result: Result, ...forms: Forms<NoInfer<Result>>): Promise<void>;
  save(model: object): Promise<void>;
}

/** How each command under `evals` begins and ends. The data is the last of `inputs`. */
export async function openSession(
  inputs: readonly string[],
  flags: EvalsFlags & { save?: string },
  terminal: Terminal,
): Promise<Session> {
  checkOutputs({ html: flags.html, save: flags.save }, inputs);
  const { warn, warnings } = terminal.collectWarnings();
  const [library, reader, report] = await Promise.all([
    import('@theoremkit/behavior-geometry'),
    import('./read.js'),
    import('@theoremkit/report'),
  ]);
  return {
    library,
    reader,
    report,
    warn,
    async show(found, toText, toHtml) {
      warn(found.warnings);
      const result = { ...found, warnings };
      await (flags.json ? terminal.printJson(result) : terminal.print(toText(result)));
      await saveOutput(flags.html, () => toHtml(result, { source: sourceName(inputs[inputs.length - 1]) }), terminal);
    },
    save: (model) => saveOutput(flags.save, () => `${JSON.stringify(model)}\n`, terminal),
  };
}

export async function loadSaved<Model>(path: string, kind: { fromJSON(stored: unknown): Model }): Promise<Model> {
  const { readText } = await import('@theoremkit/io/node');
  return inFile(path, async () => kind.fromJSON(await readText(path)));
}
