import type { Band, EvaluateDecoderOptions } from '@theoremkit/eeg-decoding';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addReadFlags, type ReadFlags } from '../flags/read-flags.js';
import { repeated, splitList, toMilliseconds, toNumber, toSeconds, toShare } from '../flags/values.js';

/** The flags that are the library's options as they stand. */
const PLAIN = [
  'method',
  'bands',
  'windowSeconds',
  'stepSeconds',
  'eventSeconds',
  'recenter',
  'split',
  'folds',
  'sessions',
  'shots',
  'measure',
  'confidence',
  'permutations',
  'seed',
] as const;

export interface EegFlags extends ReadFlags, Pick<EvaluateDecoderOptions, (typeof PLAIN)[number]> {
  target?: string;
  classes?: string[];
  where?: string;
  participants?: string;
  names?: string;
  channels?: string[];
  ignore?: string[];
  sampleRate?: number;
  timeLimit?: number;
  save?: string;
  html?: string;
  json?: boolean;
  decoder?: string;
  output?: string;
}

/** Those that a saved decoder has settled. */
export const TRAINING_FLAGS: readonly (keyof EegFlags & string)[] = [
  ...PLAIN,
  'target',
  'classes',
  'where',
  'participants',
  'channels',
  'ignore',
  'timeLimit',
  'save',
  'html',
];

export function addEegFlags(command: Command): Command {
  const choice = (flag: string, help: string, ...choices: string[]): Option => new Option(flag, help).choices(choices);
  command
    .option(
      '--target <label>',
      'task, session, events, a column of participants.tsv, or a formula (default: task if it varies, else events)',
    )
    .option('--classes <labels>', 'the labels to tell apart (default: all)', repeated)
    .option('--where <formula>', 'use only the recordings for which this holds, such as \'session = "pre"\'')
    .option('--participants <file>', "a table of people's labels (default: the folder's participants.tsv)")
    .option(
      '--names <pattern>',
      "how files are named, such as '{subject}_{task}' or '{task}/{subject}' (default: as in BIDS)",
    )
    .option('--channels <names>', 'the channels to use (default: all EEG)', repeated)
    .option('--ignore <names>', 'channels to leave out', repeated)
    .option('--sample-rate <hertz>', 'for .npy files, and tables without a column of times', toNumber)
    .optionsGroup('The decoder:')
    .addOption(choice('--method <name>', '(default: tangent)', 'tangent', 'csp', 'filter-bank', 'band-power'))
    .option('--bands <ranges>', "in hertz, such as 8-13,13-30 (default: the method's)", toBands)
    .option('--window-seconds <seconds>', "a window's length (default: 4, or that of shorter events)", toNumber)
    .option('--step-seconds <seconds>', 'from one window to the next (default: half a window)', toNumber)
    .option('--event-seconds <seconds>', 'how long each event lasts (default: its duration, or one window)', toNumber)
    .option('--recenter', "centre each person's session on its own mean, which reads unlabelled test data")
    .optionsGroup('The test:')
    .addOption(
      choice(
        '--split <unit>',
        'what is held out (default: subject; block for one person)',
        'subject',
        'block',
        'session',
      ),
    )
    .option('--folds <count>', 'the groups of people held out in turn (default: 6)', toNumber)
    .option('--sessions <train,test>', "train on each person's first session, and test on the second", toSessions)
    .option('--shots <count>', "also train on each state's first windows of the test session", toNumber)
    .addOption(choice('--measure <name>', '(default: balanced-accuracy)', 'balanced-accuracy', 'auc'))
    .option('--confidence <level>', 'of the interval and the verdict (default: 0.95)', toShare)
    .option(
      '--permutations <count>',
      'refit with shuffled labels, for a p-value (default: 0; 199 within under 6 people)',
      toNumber,
    )
    .option('--seed <number>', 'fixes the shuffles (default: 0)', toNumber)
    .option('--time-limit <seconds>', 'stop then with the people tested so far; reading counts', toSeconds)
    .optionsGroup('Output:')
    .option('--json', 'print the result as JSON')
    .option('--html <file>', "write a report with each person's score and the spectra")
    .option('--save <file>', 'save a decoder fitted to all the windows')
    .option('--decoder <file>', 'label the recordings with this saved decoder instead')
    .option('--output <file>', "with --decoder: write each window's label as CSV");
  return addReadFlags(command);
}

export function decodingOptions(flags: EegFlags): Omit<EvaluateDecoderOptions, 'target'> {
  const [classes, channels, ignore] = [flags.classes, flags.channels, flags.ignore].map((lists) =>
    lists?.flatMap(splitList),
  );
  const plain = Object.fromEntries(PLAIN.map((name) => [name, flags[name]]));
  return { ...plain, classes, channels, ignore, timeLimitMs: toMilliseconds(flags.timeLimit) };
}

function toBands(text: string): Band[] {
  return splitList(text).map((range) => {
    const edges = range.split(/[-–]/).map(Number);
    if (edges.length === 2 && edges[0] > 0 && edges[0] < edges[1]) return [edges[0], edges[1]];
    throw new InvalidArgumentError('Each band must rise from above 0, as in 8-13,13-30.');
  });
}

function toSessions(text: string): string[] {
  const names = splitList(text);
  if (names.length !== 2) throw new InvalidArgumentError('It must be two sessions, as in pre,post.');
  return names;
}
