import { type Kept, type RaceOptions, race } from '@theoremkit/apr-spw';
import { isRecord, rule } from '@theoremkit/core/internal/options';
import { plural } from '@theoremkit/core/internal/text';
import { badField } from '../http/api-error.js';
import { type Rollout, rolloutsOf } from '../upstream/rollouts.js';
import type { ModeContext } from './reply.js';
import { checkField, type ModeRequest, readOptions, refuseGreedy } from './request.js';

type Options = Omit<RaceOptions, 'n' | 'seed' | 'signal'>;

const DELAY = rule.number(0, 2 ** 31 - 1);
const RATE = {
  expected: '{ "rate": R } with R above 0 and at most 1',
  accepts: (value: unknown): boolean =>
    isRecord(value) && Object.keys(value).length === 1 && rule.number(Number.MIN_VALUE, 1).accepts(value.rate),
};

function readRace(request: ModeRequest): RaceOptions {
  const { n, body } = request;
  if (n === undefined) throw badField('n', '`race` needs `n`, the number of rollouts to start.');
  const options = readOptions<Options>(request, {
    k: rule.integer(1, n),
    deadlineMs: DELAY,
    probes: rule.either(rule.integer(0), RATE),
    onFailure: rule.oneOf('throw', 'flag'),
    probeTimeoutMs: DELAY,
    stallTimeoutMs: DELAY,
  });
  if (options.k === undefined && options.deadlineMs === undefined) {
    throw badField('race.k', '`race` needs a cutoff: give `k`, `deadline_ms` or both.');
  }
  checkField('return_token_ids', body.return_token_ids, rule.boolean);
  refuseGreedy(request);
  return { ...options, n };
}

/** The kept rollouts are the choices. A stream has the winners at the cutoff, and the probes when they have ended. */
export async function answerByRace(request: ModeRequest, { upstream, signal, reply }: ModeContext): Promise<void> {
  const options = readRace(request);
  const rollouts = await rolloutsOf(upstream, request.body, reply.meter, signal);
  const running = race(rollouts.draw, { ...options, signal });
  let withoutTokens = 0;
  const send = async (kept: readonly Kept<Rollout>[]): Promise<void> => {
    for (const { index, value, role, latencyMs, weight } of kept) {
      const { tokens_reason, ...lists } = await value.tokens();
      if (!lists.token_ids) withoutTokens++;
      const reason = tokens_reason && reply.redact(tokens_reason);
      await reply.add(value.answer, {
        weight,
        role,
        rollout: index,
        latency_ms: latencyMs,
        ...lists,
        tokens_reason: reason,
      });
    }
  };

  const known = { n: options.n, logprobs_of: rollouts.law };
  const winners = await running.winners;
  await send(winners);
  if (request.stream) await reply.note({ phase: 'cutoff', ...known, winners: winners.length });
  const result = await running.settled;
  await send(result.kept.slice(winners.length));

  const warnings = [...result.warnings];
  if (withoutTokens > 0 && withoutTokens < result.kept.length) {
    warnings.push(`Token ids are missing for ${plural(withoutTokens, 'choice')}. Leaving those out biases the rest.`);
  }
  if (result.probeProbability === 1 && result.kept.length > winners.length) {
    warnings.push(
      'Every straggler was kept as a probe, so nothing was cancelled. Raise `n`, or lower `k` or `probes`.',
    );
  }
  await reply.end({
    phase: 'settled',
    ...known,
    winners: winners.length,
    probe_probability: result.probeProbability,
    probe_pair_probability: result.probePairProbability,
    aborted: result.aborted,
    failed: result.failed.map(({ index, probe, message }) => ({
      rollout: index,
      probe,
      message: reply.redact(message),
    })),
    cutoff_ms: result.cutoffMs,
    settled_ms: result.settledMs,
    seed: result.seed,
    unbiased: result.unbiased,
    warnings: warnings.map((warning) => reply.redact(warning)),
  });
}
