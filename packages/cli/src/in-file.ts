import { TheoremkitError } from '@theoremkit/core';

/** Runs `work`, and says in any error which file it is about, for commands that read two. */
export async function inFile<Result>(path: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof TheoremkitError) || error.message.includes(path)) throw error;
    throw new TheoremkitError(error.code, `${path}: ${error.message}`, { cause: error });
  }
}
