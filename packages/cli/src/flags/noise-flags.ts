import { type Table, TheoremkitError } from '@theoremkit/core';
import { asOrdered, findName, labelToNumber, quote } from '@theoremkit/core/internal';
import type { FairnessGapOptions, Noise } from '@theoremkit/jrf-fairness';
import type { Command } from 'commander';
import type { NamedColumn } from '../formula/columns.js';
import { inFile } from '../in-file.js';
import type { Warn } from '../output/terminal.js';
import { NOISE_FORMS, type NoiseText, toNoiseText } from './noise-text.js';
import { type ReadFlags, readData } from './read-flags.js';
import { refuseFlags, toNumber } from './values.js';

type Method = Pick<FairnessGapOptions, 'measure' | 'estimator' | 'confidence' | 'interval' | 'weightsAreCounts'>;

export interface NoiseFlags extends Method, ReadFlags {
  protected: string;
  groupNoise: NoiseText;
  labelNoise?: NoiseText;
  verified?: string;
  where?: string;
}

/** `labels` says which column `--label-noise` is about. */
export function addNoiseFlags(command: Command, labels: string): Command {
  return command
    .optionsGroup('The noise:')
    .requiredOption('--group-noise <noise>', `how often the group is wrong: ${NOISE_FORMS}`, toNoiseText)
    .option('--label-noise <noise>', `the same for ${labels} (default: none)`, toNoiseText)
    .option('--verified <file>', 'the file that has the column of verified:COLUMN (default: the data)')
    .optionsGroup('The gap:')
    .option(
      '--measure <name>',
      'demographic-parity, equal-opportunity or equalized-odds (default: the first)',
      (name) => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()).replace('equalised', 'equalized'),
    )
    .option('--estimator <name>', 'exact, or paper for the published formula (default: exact)')
    .option('--confidence <level>', 'of the intervals (default: 0.95)', toNumber)
    .option('--interval <kind>', 'normal, or hoeffding for one that holds on any number of rows (default: normal)')
    .option('--weights-are-counts', 'a weight is a number of people observed, not a survey weight');
}

export function methodOf({ measure, estimator, confidence, interval, weightsAreCounts }: NoiseFlags): Method {
  return { measure, estimator, confidence, interval, weightsAreCounts };
}

/** The files that the noise flags read. */
export function noiseFiles({ groupNoise, labelNoise, verified }: NoiseFlags): (string | undefined)[] {
  return [verified, ...[groupNoise, labelNoise].map((text) => (text?.kind === 'matrix' ? text.path : undefined))];
}

/** The columns of `table` that hold verified values. */
export function verifiedColumns({ groupNoise, labelNoise }: NoiseFlags, table: Table): string[] {
  return [groupNoise, labelNoise].flatMap((text) =>
    text?.kind === 'verified' ? (findName(text.column, table.names) ?? []) : [],
  );
}

/** The noise models that the flags give for the groups and the labels of `table`. */
export async function readNoise(
  flags: NoiseFlags,
  table: Table,
  columns: Record<'groupNoise' | 'labelNoise', Pick<NamedColumn, 'name' | 'sources'> | undefined>,
  warn: Warn,
): Promise<{ groupNoise: Noise; labelNoise?: Noise }> {
  const [{ noise }, { columnOrFormula }] = await Promise.all([
    import('@theoremkit/jrf-fairness'),
    import('../formula/columns.js'),
  ]);
  if (![flags.groupNoise, flags.labelNoise].some((text) => text?.kind === 'verified')) {
    refuseFlags(flags, ['verified'], 'without a noise of the form verified:COLUMN');
  }
  const sample = flags.verified === undefined ? table : await readOther(flags.verified, flags, warn);
  const filters = flags.where === undefined ? [] : columnOrFormula(table, flags.where, 'where', () => {}).sources;

  const modelOf = (option: keyof typeof columns): Promise<Noise | undefined> =>
    inFile(`\`${option}\``, async () => {
      const [text, column] = [flags[option], columns[option]];
      if (!text) return undefined;
      const filtered = column?.sources.find((name) => filters.includes(name));
      if (filtered !== undefined && !(text.kind === 'symmetric' && text.rate === 0)) {
        warn([`\`where\` picks rows by the noisy ${quote(filtered)}, so the noise among them may not be as given.`]);
      }
      if (text.kind === 'symmetric') return noise.symmetric(text.rate);
      if (text.kind === 'asymmetric') return noise.asymmetric(text.rates);
      if (text.kind === 'randomizedResponse') return noise.randomizedResponse(text.epsilon);
      if (text.kind === 'matrix') {
        return noise.matrix(matrixOf(await readOther(text.path, { ...flags, header: true }, warn)));
      }
      if (!column) throw new TheoremkitError('INVALID_OPTION', 'There are no labels to verify. Give `truth`.');
      const observed = columnOrFormula(sample, column.name, option, warn);
      const truth = columnOrFormula(observed.table, text.column, option, warn);
      return noise.fromSample(truth.table, { truth: truth.name, observed: observed.name });
    });
  return { groupNoise: (await modelOf('groupNoise')) as Noise, labelNoise: await modelOf('labelNoise') };
}

/** Only the flags about values carry over, since the layout is that of another file. */
function readOther(
  path: string,
  { missing, categorical, exactText, encoding, header }: ReadFlags,
  warn: Warn,
): Promise<Table> {
  return inFile(path, async () => {
    const { table, warnings } = await readData(path, { missing, categorical, exactText, encoding, header });
    warn(warnings.map((text) => `${path}: ${text}`));
    return table;
  });
}

/** The first column has the true values, and each other is named for a recorded one. */
function matrixOf(table: Table): Record<string, Record<string, number>> {
  const [first, ...recorded] = table.columns;
  const truths = table.values(first.name);
  const labels = truths.map(String);
  if (new Set(labels).size < labels.length) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `The first column, ${quote(first.name)}, must have each true value once.`,
    );
  }
  const chances = recorded.map((column) => ({
    label: findName(column.name, labels) ?? labels[truths.indexOf(labelToNumber(column.name))] ?? column.name,
    values: asOrdered(column, 'numeric').values,
  }));
  const rowOf = (row: number): [string, number][] => chances.map(({ label, values }) => [label, values[row] || 0]);
  return Object.fromEntries(labels.map((label, row) => [label, Object.fromEntries(rowOf(row))]));
}
