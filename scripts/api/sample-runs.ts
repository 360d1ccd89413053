import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { theoremkit } from './cli.js';
import { fullName } from './commands.js';
import { describeFields } from './fields.js';
import { imitateUpstream } from './sample-upstream.js';

type Json = Record<string, unknown>;

function csv(header: string, count: number, row: (i: number) => unknown[]): string {
  return [header, ...Array.from({ length: count }, (_, i) => row(i).join())].join('\n');
}

function turns(first: number): string {
  return csv('time,a,b,c,height', 60, (row) => {
    const i = first + row;
    return [i, (i * 47) % 360, (i * 29) % 180, (i * 83) % 360, Math.cos((((i * 29) % 180) * Math.PI) / 180)];
  });
}

const INPUTS = {
  'people.csv': csv('sex,job,age,hired,able,checked', 480, (i) => {
    const [sex, job, age] = ['fm'[i % 2], ['cook', 'nurse', 'pilot'][i % 3], 20 + Math.floor(i / 12)];
    const hired = age >= 50 || (age >= 30 && job === 'pilot') || (sex === 'm' && age >= 45);
    return [sex, job, age, hired, hired !== (i % 7 === 0), 'fm'[(i + Number(i % 11 === 0)) % 2]];
  }),
  // Three candidates in a cycle, and a fourth that met only one of them.
  'votes.csv': 'a,b,winner\nx,y,x\ny,z,y\nz,x,z\nx,w,x',
  'judged.csv': csv('task,judge,first,second,winner,size', 240, (i) => [
    i % 4,
    i % 11,
    'xyz'[i % 3],
    'yzx'[i % 3],
    ['a', 'b', 'a'][(i * i + (i >> 3)) % 3],
    i % 7,
  ]),
  'scores.csv': csv('task,judge,model,score', 240, (i) => [i % 10, i % 11, 'xyz'[i % 3], i % 7]),
  'results.csv': csv('model,family,item,score,turn', 160, (i) => [
    `m${i >> 3}`,
    (i >> 3) % 2,
    i % 8,
    Number(i % 8 < i % 7),
    i % 2,
  ]),
  'turns.csv': turns(0),
  'more-turns.csv': turns(60),
  'square.csv': 'name,x,y\nx,0.5,0.7\ny,0.3,0.5',
  'log.csv': csv('group,length,reward', 120, (i) => [i >> 2, 10 + ((i * 7) % 13), Number(i % 3 === 0)]),
};

// Six people, each with two tables of 8 s of noise, at 64 Hz.
const RECORDINGS = Array.from({ length: 12 }, (_, r) => [
  `sub-${r >> 1}_task-${'ab'[r % 2]}_eeg.csv`,
  csv('Oz,Cz', 512, (t) => [(1 + (r % 2)) * Math.sin((r + 1) * t * t), Math.cos((r + 2) * t * t)]),
]);

const FIT = '@people.csv --target hired --features job,age';
const GROUPS = '--protected sex,age --cuts age=40';
const NOISE = '--protected sex --group-noise 0.1';
const KNOB = '--domain 0,1 --tolerance 0.1 --formula abs(x-0.3) --sigma 0.05';

/** Between them these bring out the fields that only some flags add. `@NAME` is a file in a scratch folder. */
const RUNS = [
  `tree ${FIT} --save @tree.json`,
  `tree ${FIT} --test @people.csv --leaf-penalty auto --cuts age=30,45,50`,
  `tree ${FIT} --search exact --max-depth 2`,
  `tree ${FIT} --hold-out --loss brier --costs true:false=3 --monotone age=increasing`,
  'tree @people.csv --target age --loss squared --hold-out --folds 3 --save @numbers.json',
  `rashomon ${FIT} --max-depth 2 --sample 1 --test @people.csv --save @set.json`,
  'rashomon @set.json --max-leaves 8',
  `audit @people.csv --outcome hired ${GROUPS}`,
  `audit @people.csv --outcome hired ${GROUPS} --truth able --measure fpsf --gamma 0.01`,
  `audit @people.csv --outcome hired ${GROUPS} --linear --solver native`,
  `audit @people.csv --outcome hired ${GROUPS} --truth able --min-ratio 0.8 --adverse`,
  'audit @people.csv --scores age --protected sex --truth able',
  `fit-fair ${FIT} --protected sex --hold-out 0.25 --frontier 0.5`,
  `fit-fair ${FIT} --protected sex --gamma 0.05 --save @rules.json`,
  `fit-fair ${FIT} ${GROUPS} --gamma 0.2 --model linear --max-features 4 --save @linear.json`,
  `fit-fair ${FIT} ${GROUPS} --gamma 0.1 --max-features 4 --hold-out 0.25 --frontier 0.2`,
  `fit-fair ${FIT} ${GROUPS} --gamma 0.1 --max-features 4 --test @people.csv`,
  `noisy-gap @people.csv --outcome hired ${NOISE}`,
  `noisy-gap @people.csv --outcome hired ${NOISE} --truth able --label-noise 0.1 --measure equalized-odds --max-gap 1`,
  'noisy-gap @people.csv --outcome hired --protected sex --group-noise verified:checked',
  'noisy-gap @people.csv --outcome hired --group-probabilities age/60',
  'noisy-gap @people.csv --outcome hired --protected sex --group-noise 0.05..0.15',
  `fit-robust ${FIT} ${NOISE} --label-noise 0.1 --max-gap 0.1 --test @people.csv --save @robust.json`,
  `fit-robust ${FIT} ${NOISE} --lambda 1`,
  `tune ${KNOB} --state @tune.json`,
  `tune ${KNOB} --estimate`,
  'rank @judged.csv --position-bias --features size --next 1 --save @ranking.json',
  'rank @votes.csv',
  'rank @scores.csv --score score',
  'agreement @judged.csv --resamples 100',
  'recovery @judged.csv @scores.csv --order x,y,z --resamples 100',
  'nash @votes.csv',
  'nash @square.csv',
  'evals probes @results.csv --threshold 0.3 --save @probes.json',
  'evals probes @results.csv --method neighbors --save @neighbors.json',
  'evals estimate @probes.json @results.csv --threshold 0.5',
  'evals map @results.csv --cover 2 --nearest m0 --save @map.json',
  'evals place @map.json @results.csv',
  'evals failures @results.csv --by family',
  'evals failures @results.csv --position turn --predictor score',
  'evals failures @results.csv --source turn',
  'evals failures @results.csv --k 1',
  'evals shift @results.csv --condition family --model turn --utility score',
  'evals coupling @results.csv --explanation score --self turn --target family',
  'rollouts @log.csv',
  'eeg @. --sample-rate 64 --permutations 1 --html @eeg.html --save @decoder.json',
  'eeg @sub-0_task-a_eeg.csv --sample-rate 64 --decoder @decoder.json',
  'rotations @turns.csv --target height --euler a,b,c --axes ZYZ --unit degrees --test @more-turns.csv --save @turns.json',
  'steer --upstream http://127.0.0.1:1 --avoid yes --favor no --max-tokens 2 --stop end Well?',
  'predict @turns.json @turns.csv --torques',
  'predict @tree.json @people.csv --probabilities',
];

/** What each command printed for `--json`, and the files that the commands saved. */
export async function runSamples(): Promise<{ printed: Map<string, Json[]>; saved: Json[] }> {
  const folder = mkdtempSync(join(tmpdir(), 'theoremkit-api-'));
  imitateUpstream();
  try {
    for (const [name, text] of [...Object.entries(INPUTS), ...RECORDINGS]) writeFileSync(join(folder, name), text);
    const printed = new Map<string, Json[]>();
    for (const line of RUNS) {
      const args = line.split(' ').map((word) => (word.startsWith('@') ? join(folder, word.slice(1)) : word));
      const result = JSON.parse(await theoremkit([...args, '--json']));
      const name = `theoremkit ${line.split(/ [@-]/)[0]}`;
      printed.set(name, [...(printed.get(name) ?? []), result]);
    }
    const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
    return { printed, saved: files.map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8'))) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function describeOutputs(commands: readonly Command[], printed: ReadonlyMap<string, Json[]>): string {
  return commands
    .filter(({ options }) => options.some(({ long }) => long === '--json'))
    .map((command) => {
      const results = printed.get(fullName(command));
      if (!results) throw new Error(`Add a run of ${command.name()} to scripts/api/sample-runs.ts.`);
      return [`${fullName(command)} --json`, ...describeFields(results)].join('\n  ');
    })
    .join('\n\n');
}
