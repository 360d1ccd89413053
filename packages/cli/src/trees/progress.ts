import type { Progress } from '@theoremkit/core';
import type { TreeProgress } from '@theoremkit/splinter-trees';
import type { Terminal } from '../output/terminal.js';

const PATIENCE_MS = 10_000;

function describeBounds({ objective, lowerBound }: TreeProgress): string {
  return objective === null ? '' : `objective ${objective.toFixed(4)}, lower bound ${lowerBound?.toFixed(4)}`;
}

/** The bar with both bounds. An exact search can take years, so one without a limit says how to give it one. */
export function exactProgress(
  terminal: Terminal,
  { timeLimit }: { timeLimit?: number },
): (progress: Progress & TreeProgress) => 'stop' | undefined {
  const bar = terminal.progressBar<Progress & TreeProgress>(describeBounds);
  let hasAdvised = timeLimit !== undefined;
  return (progress) => {
    if (!hasAdvised && progress.elapsedMs >= PATIENCE_MS && progress.objective !== null) {
      hasAdvised = true;
      terminal.note(
        `Still searching (${describeBounds(progress)}). Ctrl-C or a \`timeLimit\` ends it with the best so far, and a lower \`maxDepth\`, \`maxBranches\` or \`maxBins\` shortens it.`,
      );
    }
    return bar?.(progress);
  };
}
