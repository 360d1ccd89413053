import { TheoremkitError } from '@theoremkit/core';
import { type ReadResult, readTable } from '@theoremkit/io';
import { reword } from '../choices/labels.js';
import { profileOf } from '../choices/profile.js';
import type { OnProgress, ProfiledData, Source } from './jobs.js';

export async function readData(source: Source, onProgress: OnProgress): Promise<ProfiledData> {
  const { table, warnings } = await readSource(source, onProgress);
  const { columns, rowCount } = table;
  return {
    name: source.file.name,
    columns,
    rowCount,
    warnings: warnings.map(reword),
    profiles: columns.map(profileOf),
  };
}

export async function readSource({ file, options }: Source, onProgress: OnProgress): Promise<ReadResult> {
  try {
    // A stream would fail too, but call it a network error.
    await file.slice(0, 1).arrayBuffer();
  } catch (cause) {
    const message = 'The browser cannot open it. It is a folder, or was moved or changed after you chose it.';
    throw new TheoremkitError('FILE_ACCESS', message, { cause });
  }
  return readTable(watched(file, onProgress), options);
}

/** Still a `Blob`, so that the reader can refuse a huge file by its size. */
function watched(file: File, onProgress: OnProgress): Blob {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(chunk, controller) {
      bytes += chunk.length;
      onProgress({ fraction: bytes / file.size });
      controller.enqueue(chunk);
    },
  });
  return Object.assign(new Blob([file]), { stream: () => file.stream().pipeThrough(counter) });
}
