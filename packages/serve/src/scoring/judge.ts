import { TheoremkitError } from '@theoremkit/core';
import { fromReward, type Judge } from '@theoremkit/nash-inference';
import type { Reward } from '@theoremkit/sia-steering';
import { ApiError } from '../http/api-error.js';
import type { ModeContext } from '../modes/reply.js';
import type { Settings } from '../options.js';
import type { Kind } from '../upstream/upstream.js';
import { modelJudge } from './model-judge.js';
import { outsideJudge, outsideReward } from './outside.js';

export function needsJudge({ judge, judgeModel, reward }: Settings): void {
  if (judge || judgeModel || reward) return;
  const flags = '--judge-model NAME (a model on the upstream), --judge MODULE_OR_URL or --reward MODULE_OR_URL';
  throw new ApiError(400, 'no_judge', `\`nash\` needs a judge. Start the server with ${flags}.`, 'nash');
}

/** The judge for one request. */
export function judgeFor(context: ModeContext, kind: Kind): Judge<string> {
  const { judge, judgeModel, reward, timeoutMs } = context.settings;
  if (judge) return outsideJudge(judge, timeoutMs);
  if (judgeModel) return outsideJudge(modelJudge(context, kind), timeoutMs);
  const score = outsideReward(reward as Reward | string, timeoutMs);
  return fromReward<string>(async (text, { prompt = '', signal }) => {
    const scores = await score([text], { prompt, signal });
    if (scores?.length === 1) return scores[0];
    throw new TheoremkitError('CALLBACK_FAILED', 'The reward must give an array with one number for each text.');
  });
}
