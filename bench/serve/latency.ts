import { race } from '@theoremkit/apr-spw';
import { openAIRollout } from '@theoremkit/apr-spw/openai';
import { sum } from '@theoremkit/core/internal/numeric';
import { interleave, type Timed } from '../measure.js';
import { formatMs, type Result, result } from '../result.js';
import { CHAT, chat, type Rig } from './rig.js';

const MOST_ADDED_MS = 2;
const RACES = 20;

async function time<Answer>(work: () => Promise<Answer>): Promise<Timed<Answer>> {
  const start = performance.now();
  const answer = await work();
  return { ms: performance.now() - start, answer };
}

export async function* passThrough({ upstream, proxy }: Rig): AsyncGenerator<Result> {
  for (const stream of [false, true]) {
    const body = { ...CHAT, max_tokens: 64, stream };
    const [direct, served] = await interleave(
      [() => time(() => chat(upstream, body)), () => time(() => chat(proxy, body))],
      {
        rounds: 2000,
        warmUps: 200,
      },
    );
    if (direct.answer !== served.answer) throw new Error('The reply was changed on its way.');
    const added = served.ms - direct.ms;
    yield result({
      case: `passing through ${stream ? 'a stream' : 'a reply'} of 64 tokens, time added`,
      peer: `${MOST_ADDED_MS} ms`,
      ratio: MOST_ADDED_MS / Math.max(added, Number.EPSILON),
      target: 1,
      detail: `${formatMs(added)}: medians of ${formatMs(served.ms)} against ${formatMs(direct.ms)} direct`,
    });
  }
}

/** Both sides get the same seeds, and so the same lengths. */
export async function* raceTime({ upstream, proxy }: Rig): AsyncGenerator<Result> {
  const body = { ...CHAT, max_tokens: 30, token_ms: 10 };
  const rollout = openAIRollout({ baseURL: upstream, body });
  const times = { library: [] as number[], server: [] as number[] };
  // Rollouts that end together can swap places at the cutoff, which changes the probes. Such a pair is no comparison.
  for (let seed = 0; times.server.length <= RACES; seed++) {
    if (seed > 5 * RACES) throw new Error('The server and the library keep different rollouts.');
    const own = await time(() => race(rollout, { n: 16, k: 8, seed }).settled);
    const served = await time(async () => JSON.parse(await chat(proxy, { ...body, n: 16, race: { k: 8 }, seed })));
    if (String(own.answer.aborted) !== String(served.answer.race.aborted)) continue;
    times.library.push(own.ms);
    times.server.push(served.ms);
  }
  // The first pair warms up.
  const [library, server] = [times.library, times.server].map((list) => sum(list.slice(1)) / RACES);
  yield result({
    case: 'a race for 8 of 16 through the server',
    peer: 'the library',
    ratio: library / server,
    target: 1 / 1.05,
    detail: `means of ${formatMs(server)} against ${formatMs(library)}, over ${RACES} races`,
  });
}
