import { TheoremkitError } from '@theoremkit/core';
import type { DecodingProgress } from '@theoremkit/eeg-decoding';
import type { Command } from 'commander';
import { addEegFlags, decodingOptions, type EegFlags } from '../eeg/flags.js';
import { refuseFlags } from '../flags/values.js';
import { checkOutputs, saveOutput, sourceName } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';

export function addEegCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('eeg')
    .description('test whether EEG tells mental states apart in people that it has not seen, or label new recordings')
    .argument(
      '<paths...>',
      'a folder of EDF, BDF, BrainVision, .npy or table files named like sub-01_task-rest, or such files',
    );
  addEegFlags(command).action(async (paths: string[], flags: EegFlags) => {
    if (flags.decoder === undefined) return evaluate(paths, flags, terminal);
    const { predictRecordings } = await import('../eeg/predict.js');
    return predictRecordings(flags.decoder, paths, flags, terminal);
  });
}

async function evaluate(paths: readonly string[], flags: EegFlags, terminal: Terminal): Promise<void> {
  refuseFlags(flags, ['output'], 'without `decoder`');
  const [{ evaluateDecoder }, { findRecordings }, { labelFiles }, { openRecordings }] = await Promise.all([
    import('@theoremkit/eeg-decoding'),
    import('../eeg/folder.js'),
    import('../eeg/labels.js'),
    import('../eeg/open.js'),
  ]);
  const { warn, warnings } = terminal.collectWarnings();
  const found = findRecordings(paths, { needsSubjects: true, names: flags.names }, warn);
  const { files, target, participants } = await labelFiles(found.files, flags, warn);
  checkOutputs({ html: flags.html, save: flags.save }, [...found.inputs, participants]);
  const options = decodingOptions(flags);
  const recordings = await openRecordings(files, { ...flags, ...options, withEvents: target === 'events' }, warn);
  const { model, ...evaluation } = evaluateDecoder(recordings, {
    ...options,
    target,
    spectra: flags.html !== undefined,
    refit: flags.save !== undefined,
    onProgress: terminal.progressBar<DecodingProgress & { elapsedMs: number; fraction: number }>(({ stage }) => stage),
  });
  warn(evaluation.warnings);

  const result = { ...evaluation, filteredRows: found.files.length - files.length, warnings };
  const { eegResultToHtml, eegResultToText } = await import('@theoremkit/report');
  await (flags.json ? terminal.printJson(result) : terminal.print(eegResultToText(result)));
  // A single file may be named after its patient.
  const source = paths.length === 1 && found.files.length > 1 ? sourceName(paths[0]) : undefined;
  await saveOutput(flags.html, () => eegResultToHtml(result, { source }), terminal);
  if (flags.save !== undefined && !model) {
    throw new TheoremkitError(
      'LIMIT_EXCEEDED',
      'The work was stopped before a decoder was fitted, so `save` has nothing to write.',
    );
  }
  await saveOutput(flags.save, () => `${JSON.stringify(model)}\n`, terminal);
}
