import type { LanguageModel } from '@theoremkit/sia-steering';

/**
 * Holds each step back until every open decoder has asked for one. Otherwise runs that wait for a value model fall
 * behind, and the model's batches break up.
 */
export function inLockStep(model: LanguageModel): LanguageModel {
  let open = 0;
  const waiting: (() => void)[] = [];
  const releaseIfAllWait = (): void => {
    if (waiting.length === open) for (const release of waiting.splice(0)) release();
  };
  return {
    ...model,
    async start(prompt, options) {
      const decoder = await model.start(prompt, options);
      open++;
      return {
        ...decoder,
        async top(k) {
          await new Promise<void>((release) => {
            waiting.push(release);
            releaseIfAllWait();
          });
          return decoder.top(k);
        },
        async dispose() {
          await decoder.dispose();
          open--;
          releaseIfAllWait();
        },
      };
    },
  };
}
