import { type Table, TheoremkitError } from '@theoremkit/core';
import { savedText } from '@theoremkit/io/internal/use';
import type { FitRotationsOptions, RotationColumns } from '@theoremkit/so3-regression';
import type { Command } from 'commander';
import { addReadFlags, type ReadFlags } from '../flags/read-flags.js';
import { readLabelled } from '../flags/training-flags.js';
import { refuseFlags, repeated, splitList, toMilliseconds, toNumber, toSeconds } from '../flags/values.js';
import { checkOutputs, isSameFile, saveOutput, sourceName } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';
import { following } from '../saved-reading.js';
import { withTestFile } from '../test-file.js';

type Recipe = Omit<FitRotationsOptions, 'target' | 'rotations' | 'test'>;

interface Flags extends Recipe, ReadFlags, Pick<RotationColumns, 'axes' | 'unit' | 'inverse'> {
  target: string;
  where?: string;
  timeLimit?: number;
  test?: string;
  save?: string;
  html?: string;
  json?: boolean;
}

const toChoice = (text: string): number | 'auto' => (text === 'auto' ? text : toNumber(text));

export function addRotationsCommand(program: Command, terminal: Terminal): void {
  // Bodies are numbered in the order of their flags, whatever their forms.
  const bodies: RotationColumns[] = [];
  const body = (form: string) => (text: string, earlier?: string[]) => {
    bodies.push({ [form]: splitList(text) });
    return repeated(text, earlier);
  };
  const command = program
    .command('rotations')
    .description('learn a number, such as an energy, from the orientations of one or more bodies')
    .argument('<file>', 'the rows to learn from, in any format that is read; - for standard input')
    .optionsGroup('Columns and rows (give one of the three forms for each body):')
    .requiredOption('--target <column>', 'the number to predict: a column, or a formula')
    .option(
      '--quaternion <columns>',
      "four columns: w,x,y,z, unless their names show another order; SciPy's files have w last",
      body('quaternion'),
    )
    .option('--matrix <columns>', 'nine columns, row after row', body('matrix'))
    .option('--euler <columns>', 'three columns of angles, with --axes and --unit', body('euler'))
    .option('--axes <axes>', 'one for each angle, as in SciPy: ZYZ turn with the body, and xyz stay fixed')
    .option('--unit <unit>', 'degrees or radians')
    .option('--inverse', "the rotations take the world's coordinates to the body's")
    .option('--where <formula>', 'use only the rows that meet this')
    .optionsGroup('The model (default: chosen on held-out rows):')
    .option('--invariant', 'turning all bodies together changes nothing')
    .option('--no-invariant', 'do not assume that')
    .option('--body-order <count>', 'the most bodies in one term', toChoice)
    .option('--bandwidth <limit>', "the most that l(l + 1) may add up to, over a term's degrees l", toChoice)
    .option('--penalty <penalty>', "ridge's penalty on the weights", toChoice)
    .optionsGroup('The search:')
    .option('--method <name>', "ridge, or the paper's projection for uniformly drawn orientations (default: ridge)")
    .option('--split <name>', 'hold out a random quarter, or the tail (default: tail for a time series)')
    .option(
      '--max-size <count>',
      'skip models if both their functions and the rows outnumber this (default: 2000)',
      toNumber,
    )
    .option('--confidence <level>', 'of comparisons and intervals (default: 0.95)', toNumber)
    .option('--seed <number>', 'fixes the random split (default: 0)', toNumber)
    .option('--time-limit <seconds>', 'stop then with the best model so far', toSeconds)
    .optionsGroup('Results:')
    .option('--test <file>', 'measure the final model on these rows')
    .option('--save <model>', 'save the model as JSON, for predict')
    .option('--html <file>', "write a report that plots each model's error")
    .option('--json', 'print the result as JSON');
  addReadFlags(command).action((file: string, flags: Flags) => run(file, bodies, flags, terminal));
}

async function run(file: string, bodies: readonly RotationColumns[], flags: Flags, terminal: Terminal): Promise<void> {
  if (bodies.length === 0)
    throw new TheoremkitError('INVALID_OPTION', "Give each body's columns with `quaternion`, `matrix` or `euler`.");
  if (!bodies.some(({ euler }) => euler)) refuseFlags(flags, ['axes', 'unit'], 'without `euler`');
  checkOutputs({ save: flags.save, html: flags.html }, [file, flags.test]);
  if (flags.test !== undefined && isSameFile(file, flags.test))
    throw new TheoremkitError('INVALID_OPTION', '`test` names the training file. A fair error needs other rows.');
  const { warn, warnings } = terminal.collectWarnings();
  const [{ fitRotations }, { rotationsResultToHtml, rotationsResultToText }, data] = await Promise.all([
    import('@theoremkit/so3-regression'),
    import('@theoremkit/report'),
    readLabelled(file, { ...flags, features: [] }, warn),
  ]);
  const readTest = (path: string): Promise<Table> =>
    withTestFile(path, following(flags, data.reading), [], warn, ({ table }) => table);
  const { axes, unit, inverse, invariant, bodyOrder, bandwidth, penalty, method, split, maxSize, confidence, seed } =
    flags;
  const fit = fitRotations(data.table, {
    target: data.columns.target,
    rotations: bodies.map((columns) => ({ ...columns, ...(columns.euler && { axes, unit }), inverse })),
    ...{ invariant, bodyOrder, bandwidth, penalty, method, split, maxSize, confidence, seed },
    test: flags.test === undefined ? undefined : await readTest(flags.test),
    timeLimitMs: toMilliseconds(flags.timeLimit),
    onProgress: terminal.progressBar(),
  });
  warn(fit.warnings);
  const result = { ...fit, filteredRows: data.filteredRows, warnings };
  await (flags.json ? terminal.printJson(result) : terminal.print(rotationsResultToText(result)));
  await saveOutput(flags.save, () => savedText(fit.model, data.reading), terminal);
  await saveOutput(flags.html, () => rotationsResultToHtml(result, { source: sourceName(file) }), terminal);
}
