import { spawnSync } from 'node:child_process';
import { type Contender, interleave, timed } from './measure.js';
import { PEER_ENVIRONMENT } from './python-peer.js';
import { formatMs, type Result, result } from './result.js';

export const COMMAND = 'bin/theoremkit.js';
// Loading extra certificates slows a bare node too, which would flatter the start-up ratio.
const ENVIRONMENT = { ...PEER_ENVIRONMENT, NODE_EXTRA_CA_CERTS: undefined };

/** Times a whole process, and answers with what it printed. */
export function run(program: string, ...args: string[]): Contender<{ stdout: string; stderr: string }> {
  return timed(() => {
    const { status, stdout, stderr } = spawnSync(program, args, {
      encoding: 'utf8',
      env: ENVIRONMENT,
      maxBuffer: 2 ** 28,
    });
    if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
    return { stdout, stderr };
  });
}

export const node = (...args: string[]): ReturnType<typeof run> => run(process.execPath, ...args);

/** Times the command, and answers with what it printed and its peak memory. */
export function commandWithPeak(...args: string[]): Contender<{ stdout: string; megabytes: number }> {
  const command = node('--import', new URL('report-peak.js', import.meta.url).href, COMMAND, ...args);
  return async () => {
    const { ms, answer } = await command();
    return { ms, answer: { stdout: answer.stdout, megabytes: Number(answer.stderr.trim().split('\n').at(-1)) / 1e6 } };
  };
}

/** Runs the command with `argsFor` 100,000 rows and 1,000,000. It must print JSON. */
export async function* commandScaling(
  argsFor: (rowCount: number) => string[],
  label = '',
  rounds = 5,
  mostMegabytes = 1000,
): AsyncGenerator<Result> {
  const sizes = [100_000, 1_000_000];
  const [small, large] = await interleave(
    sizes.map((rows) => commandWithPeak(...argsFor(rows))),
    { rounds, warmUps: 0 },
  );
  if (JSON.parse(large.answer.stdout).rows !== sizes[1]) throw new Error('Rows went missing.');
  const growth = large.ms / small.ms;
  const detail = `${formatMs(large.ms)}, which is ${growth.toFixed(1)} times ${formatMs(small.ms)}`;
  yield result({
    case: `1,000,000 rows${label}, time`,
    peer: '12 times that of 100,000',
    ratio: 12 / growth,
    target: 1,
    detail,
  });
  const { megabytes } = large.answer;
  yield result({
    case: `1,000,000 rows${label}, memory`,
    peer: mostMegabytes === 1000 ? '1 GB' : `${mostMegabytes} MB`,
    ratio: mostMegabytes / megabytes,
    target: 1,
    detail: `peak ${megabytes.toFixed(0)} MB resident`,
  });
}
