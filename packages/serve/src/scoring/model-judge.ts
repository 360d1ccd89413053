// A model on the upstream as the judge. Its odds for A against B in the first token cost one token, and say more than a
// sampled verdict. A model that starts otherwise, as one that reasons does, is asked for its whole reply.
import { TheoremkitError } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { quote } from '@theoremkit/core/internal/text';
import { fromLogprobs, type Judge, judgePrompt, readVerdict } from '@theoremkit/nash-inference';
import type { Json } from '../http/body.js';
import type { ModeContext } from '../modes/reply.js';
import { type Sample, sampler } from '../upstream/sampler.js';
import type { Kind } from '../upstream/upstream.js';

const FIRST_TOKEN = { temperature: 0, max_tokens: 1, logprobs: true, top_logprobs: 20 };
const SCHEMA = {
  type: 'object',
  properties: { verdict: { type: 'string', enum: ['A', 'B', 'tie'] } },
  required: ['verdict'],
  additionalProperties: false,
};
const STRUCTURED = {
  temperature: 0,
  response_format: { type: 'json_schema', json_schema: { name: 'verdict', strict: true, schema: SCHEMA } },
};
/** With less than this on the labels, the first token is not where the verdict falls. */
const LEAST_MASS = 0.05;

export function modelJudge({ settings, upstream, reply }: ModeContext, kind: Kind): Judge<string> {
  const refused = new Set<Json>();
  return async (first, second, { prompt, signal }) => {
    const messages = [{ role: 'user', content: judgePrompt(first, second, { prompt, rubric: settings.rubric }) }];
    const ask = (way: Json): Promise<Sample> =>
      sampler(upstream, kind, { model: settings.judgeModel, messages, ...way }, reply.meter, 'judging')({ signal });
    /** Not every server has log-probabilities or schemas. */
    const attempt = async (way: Json): Promise<Sample | undefined> => {
      try {
        return refused.has(way) ? undefined : await ask(way);
      } catch (error) {
        if (![400, 422].includes(Object(error).status)) throw error;
        refused.add(way);
        return undefined;
      }
    };
    try {
      const odds = await oddsIn(await attempt(FIRST_TOKEN));
      if (odds !== null) return odds;
      const { text, finishReason } = (await attempt(STRUCTURED)) ?? (await ask({}));
      const verdict = readVerdict(text, { isCutOff: finishReason === 'length' });
      if (verdict !== null) return verdict;
      throw new Error(`It replied ${quote(text)} in place of A, B or tie.`);
    } catch (error) {
      // A wrong name is the operator's slip, so the upstream's 404 must not reach the client as its own.
      throw new TheoremkitError('CALLBACK_FAILED', `The judge (--judge-model) failed: ${(error as Error).message}`);
    }
  };
}

async function oddsIn(sample: Sample | undefined): Promise<number | null> {
  const top = sample?.rawLogprobs?.content?.[0]?.top_logprobs;
  if (!top || sample.reasoning !== '') return null;
  const [a, b, tie] = [/^A$/, /^B$/, /^tie$/i].map((label) =>
    sum(top.filter(({ token }) => label.test(token.trim())).map(({ logprob }) => Math.exp(logprob ?? -Infinity))),
  );
  // "A" alone may be the start of a sentence.
  const total = a + b + tie;
  if (total < (a > 0 && b > 0 ? LEAST_MASS : 0.5)) return null;
  const withoutTies = a + b > 0 ? await fromLogprobs(() => top)(0, 1, {}) : 0.5;
  return (withoutTies * (a + b) + tie / 2) / total;
}
