import { Table } from '@theoremkit/core';
import { plural } from '@theoremkit/core/internal/text';
import { EegDecoder } from '@theoremkit/eeg-decoding';
import { writeCsv } from '@theoremkit/io';
import { readText } from '@theoremkit/io/node';
import { eegPredictionsToText } from '@theoremkit/report';
import { refuseFlags } from '../flags/values.js';
import { inFile } from '../in-file.js';
import { checkOutputs, saveOutput } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';
import { type EegFlags, TRAINING_FLAGS } from './flags.js';
import { findRecordings } from './folder.js';
import { openRecordings } from './open.js';

export async function predictRecordings(
  decoderPath: string,
  paths: readonly string[],
  flags: EegFlags,
  terminal: Terminal,
): Promise<void> {
  refuseFlags(flags, TRAINING_FLAGS, 'with `decoder`');
  const text = await readText(decoderPath);
  const decoder = await inFile(decoderPath, () => EegDecoder.fromJSON(text));
  const { warn, warnings } = terminal.collectWarnings();
  const { files, inputs } = findRecordings(paths, { needsSubjects: false, names: flags.names }, warn);
  checkOutputs({ output: flags.output }, [decoderPath, ...inputs]);
  const { target, classes, settings } = decoder;
  const opening = { ...flags, channels: settings.channels, withEvents: target === 'events' };
  const windows = decoder.predict(await openRecordings(files, opening, warn));
  const excludedRows = windows.filter(({ label }) => label === null).length;
  if (excludedRows > 0) warn([`Gave no label to ${plural(excludedRows, 'window')} with flat, missing or bad samples.`]);

  const recordings = files.map(({ name }) => name);
  const result = { target, classes, recordings, windows, excludedRows, warnings };
  await (flags.json ? terminal.printJson(result) : terminal.print(eegPredictionsToText(result)));
  const rows = (): object[] =>
    windows.map(({ recording, start, label, probabilities }) => ({
      recording: recordings[recording],
      start,
      ...Object.fromEntries(classes.map((name, c) => [`probability_${name}`, probabilities?.[c]])),
      prediction: label,
    }));
  await saveOutput(flags.output, () => writeCsv(Table.from(rows())), terminal);
}
