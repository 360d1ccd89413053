import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { TheoremkitError } from '@theoremkit/core';

/** Runs a call of the file system. Its failure is told in plain words, about `name`. */
export function onDisk<Result>(name: string, call: () => Result): Result {
  try {
    return call();
  } catch (cause) {
    const { errno = 0, code } = cause as NodeJS.ErrnoException;
    const reason = code === 'ERR_FS_FILE_TOO_LARGE' ? 'it is over 2 GiB' : getSystemErrorMap().get(errno)?.[1];
    if (reason === undefined) throw cause;
    throw new TheoremkitError('FILE_ACCESS', `Cannot read ${name}: ${reason}.`, { cause });
  }
}

/** Reads each file over the last. Left to the garbage collector, old recordings took 200 MB of a large study's memory. */
export function reusingReader(): (path: string) => Uint8Array {
  let room = Buffer.alloc(0);
  return (path) => {
    const file = openSync(path, 'r');
    try {
      const { size } = fstatSync(file);
      // This refuses what is too large.
      if (size >= 2 ** 31) return readFileSync(file);
      if (size > room.length) room = Buffer.alloc(size);
      let length = 0;
      for (let count = 1; count > 0; length += count) count = readSync(file, room, length, size - length, length);
      return room.subarray(0, length);
    } finally {
      closeSync(file);
    }
  };
}

export function readBytes(path: string, name: string, read: (path: string) => Uint8Array = readFileSync): Uint8Array {
  const bytes = onDisk(name, () => read(path));
  // What a clone leaves in place of a large file.
  if (bytes.length < 1024 && /^(version https:\/\/git-lfs|[./]*(git\/)?annex\/objects)/.test(String(bytes))) {
    throw new TheoremkitError(
      'INVALID_FILE',
      `${name} only points to its content. Fetch that with git lfs pull, or datalad get.`,
    );
  }
  return bytes;
}
