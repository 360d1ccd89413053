import { checkValue, rule } from '@theoremkit/core/internal/options';
import { type RequestRecord, type ServeOptions, serve } from '@theoremkit/serve';
import { loadFunction, loadReward, type RewardFlags, readSteering } from '../flags/reward-flags.js';
import { toMilliseconds } from '../flags/values.js';
import type { Terminal } from '../output/terminal.js';

type Passed =
  'upstream' | 'upstreamKey' | 'port' | 'host' | 'apiKey' | 'judgeModel' | 'rubric' | 'maxN' | 'maxConcurrent';

export interface ServeFlags extends RewardFlags, Pick<ServeOptions, Passed> {
  judge?: string;
  maxBody?: number;
  timeout?: number;
  drain?: number;
  quiet?: boolean;
}

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;
/** `npm start` passes on a Ctrl-C that the terminal has already sent, and that echo is not a second one. */
const ECHO_MS = 250;
const LONGEST_SECONDS = 2_000_000;

const isUrl = (text: string): boolean => /^https?:\/\//i.test(text);

export async function runServer(flags: ServeFlags, terminal: Terminal): Promise<void> {
  const options = await toOptions(flags);
  const onRequest = flags.quiet ? undefined : (record: RequestRecord): void => terminal.note(logLine(record));
  const server = await serve({ ...options, onRequest });
  const signalled = firstSignal();
  await terminal.print([
    `Listening at ${server.url}. Give that to an OpenAI client as its base URL.\n`,
    ...offers(options),
  ]);
  await signalled;
  terminal.note('Finishing the requests under way. Another signal ends at once.');
  await server.close();
  // A judge's or reward's module may hold a timer or a connection open.
  setTimeout(() => process.exit(), ECHO_MS).unref();
}

async function toOptions(flags: ServeFlags): Promise<ServeOptions> {
  const { judge, reward, favor, avoid, maxBody, timeout, drain, quiet: _, ...passed } = flags;
  // The library would refuse these in its own units.
  if (maxBody !== undefined) checkValue('maxBody', maxBody, rule.number(0.001, 256));
  if (timeout !== undefined) checkValue('timeout', timeout, rule.number(0.001, LONGEST_SECONDS));
  if (drain !== undefined) checkValue('drain', drain, rule.number(0, LONGEST_SECONDS));
  const hasWords = (await readSteering({ favor, avoid })) !== undefined;
  const example = '(first, second, { prompt }) => (first.length < second.length ? 1 : 0)';
  return {
    ...passed,
    judge: judge === undefined || isUrl(judge) ? judge : await loadFunction<() => number>('judge', judge, example),
    reward: reward === undefined || isUrl(reward) ? reward : await loadReward(reward),
    steering:
      hasWords || reward !== undefined
        ? async (model, score) => (await readSteering(flags, score))?.(model) ?? {}
        : undefined,
    maxBodyBytes: maxBody && Math.round(maxBody * 2 ** 20),
    timeoutMs: toMilliseconds(timeout),
    drainMs: toMilliseconds(drain),
  };
}

function offers({ judge, judgeModel, reward, steering }: ServeOptions): string[] {
  return [
    '  race   ready\n',
    `  nash   ${judge || judgeModel || reward ? 'ready' : 'needs --judge-model, --judge or --reward'}\n`,
    `  steer  ${steering ? 'ready' : 'needs --reward, --favor or --avoid'}\n`,
  ];
}

function logLine({ route, mode, status, error, ms }: RequestRecord): string {
  const parts = [new Date().toISOString(), route ?? '(unknown route)', mode, status, error, `${Math.round(ms)} ms`];
  return parts.filter((part) => part !== null).join(' ');
}

/** Once it has come, the signals end the process again. */
function firstSignal(): Promise<void> {
  return new Promise((resolve) => {
    const listener = (): void => {
      resolve();
      setTimeout(() => {
        for (const signal of SIGNALS) process.off(signal, listener);
      }, ECHO_MS).unref();
    };
    for (const signal of SIGNALS) process.on(signal, listener);
  });
}
