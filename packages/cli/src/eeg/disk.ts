import { readFileSync } from 'node:fs';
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

export function readBytes(path: string, name: string): Uint8Array {
  const bytes = onDisk(name, () => readFileSync(path));
  // What a clone leaves in place of a large file.
  if (bytes.length < 1024 && /^(version https:\/\/git-lfs|[./]*(git\/)?annex\/objects)/.test(String(bytes))) {
    throw new TheoremkitError(
      'INVALID_FILE',
      `${name} only points to its content. Fetch that with git lfs pull, or datalad get.`,
    );
  }
  return bytes;
}
