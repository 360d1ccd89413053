import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRandom } from '@theoremkit/core';
import { commandScaling } from '../process.js';
import type { Result } from '../result.js';
import { scratchPath } from '../scratch.js';
import { N, type Rollout, sample } from './task.js';

const WORDS = 'So we get $x^2 = \\frac{3}{4}$, which is "close".\nThen the sum of both sides is even, and '.repeat(400);
const promptOf = (group: number): string => `Problem ${group}. ${WORDS.slice(0, 300)}`;
const answerOf = ({ tokens }: Rollout): string => WORDS.slice(0, 2 * tokens);

interface Dump {
  /** The file for a group, within the folder. */
  file(group: number): string;
  line(rollout: Rollout, group: number, index: number): string;
  header?: string;
}

const verlLine: Dump['line'] = (rollout, group) =>
  JSON.stringify({
    input: promptOf(group),
    output: answerOf(rollout),
    gts: '7',
    score: rollout.reward,
    step: group >> 8,
  });

const DUMPS = {
  CSV: {
    file: () => 'log.csv',
    header: 'group,length,reward\n',
    line: ({ tokens, reward }, group) => `${group},${Math.ceil(tokens)},${reward}`,
  },
  'verl, one file': { file: () => 'all.jsonl', line: verlLine },
  'verl, a folder': { file: (group) => `${group >> 8}.jsonl`, line: verlLine },
  'AReaL, a folder': {
    file: (group) => `${group >> 8}/${group}.jsonl`,
    line: (rollout, group, index) =>
      JSON.stringify({
        task_id: group,
        sample_idx: index,
        seqlen: 150 + Math.ceil(rollout.tokens),
        prompt_len: 150,
        head_version: group >> 8,
        tail_version: group >> 8,
        reward: rollout.reward,
        prompt: promptOf(group),
        completion: answerOf(rollout),
      }),
  },
} satisfies Record<string, Dump>;

/** The whole command, on made-up logs. A dump has about 1.3 kB of text for each rollout. */
export async function* audit(name: keyof typeof DUMPS, rounds: number): AsyncGenerator<Result> {
  const { file, line, header = '' }: Dump = DUMPS[name];
  const root = scratchPath('rollouts');
  const write = (rows: number): string => {
    const random = createRandom(rows);
    const folder = join(root, String(rows));
    for (let group = 0; group < rows / N; group++) {
      const path = join(folder, file(group));
      mkdirSync(dirname(path), { recursive: true });
      const lines = Array.from({ length: N }, (_, index) => `${line(sample(0, random), group, index)}\n`);
      appendFileSync(path, (group === 0 ? header : '') + lines.join(''));
    }
    return folder;
  };
  yield* commandScaling((rows) => ['rollouts', write(rows), '--json'], `, ${name}`, rounds, 500);
  rmSync(root, { recursive: true });
}
