import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type DecoderEvaluation, evaluateDecoder, type Method, parseEdf } from '@theoremkit/eeg-decoding';
import { dataPath } from '../data-sets.js';
import { scale } from '../eeg/scale.js';
import { interleave, type Timed, timed } from '../measure.js';
import { COMMAND, node, run } from '../process.js';
import { peerPython, startPeer } from '../python-peer.js';
import { formatMs, type Part, result } from '../result.js';

const CASES: readonly [method: Method, recenter: boolean][] = [
  ['band-power', false],
  ['csp', false],
  ['filter-bank', false],
  ['tangent', false],
  ['band-power', true],
  ['tangent', true],
];
/** scikit-learn's logistic regression keeps its default tolerance, which is quicker and moves a few windows. */
const MOST_WINDOWS_APART = 6;

const arithmetic = (): string => dataPath({ file: 'eeg/arithmetic' });

function compare({ subjects, rows }: DecoderEvaluation, theirs: number): string {
  const ours = subjects.reduce((total, { correct }) => total + correct, 0);
  if (!(Math.abs(ours - theirs) <= MOST_WINDOWS_APART))
    throw new Error(`We get ${ours} windows right, and Python ${theirs}.`);
  return `${ours} and ${theirs} of ${rows} windows right`;
}

const methods: Part = async function* () {
  const folder = arithmetic();
  const recordings = readdirSync(folder)
    .filter((name) => name.endsWith('.edf'))
    .map((name) => ({
      ...parseEdf(readFileSync(join(folder, name))),
      subject: name.split('_')[0],
      task: name.split('_')[1],
    }));
  const python = startPeer('eeg.py', 'eeg-decoding');
  await python.call('load', { folder });
  for (const [method, recenter] of CASES) {
    const [ours, theirs] = await interleave(
      [
        timed(() => evaluateDecoder(recordings, { target: 'task', method, recenter })),
        () => python.call<Timed<number>>('decode', { method, recenter }),
      ],
      method === 'tangent' ? { rounds: 3, warmUps: 1 } : { rounds: 15, warmUps: 5 },
    );
    const detail = `${formatMs(ours.ms)} against ${formatMs(theirs.ms)}; ${compare(ours.answer, theirs.answer)}`;
    yield result({
      case: `${method}${recenter ? ', re-centred' : ''}`,
      peer: 'pyRiemann, SciPy and scikit-learn',
      ratio: theirs.ms / ours.ms,
      target: 1,
      detail,
    });
  }
  python.close();
};

const command: Part = async function* () {
  const [ours, theirs] = await interleave(
    [
      node(COMMAND, 'eeg', arithmetic(), '--target', 'task', '--json'),
      run(peerPython('eeg-decoding'), 'bench/peers/eeg.py', arithmetic()),
    ],
    { rounds: 3, warmUps: 0 },
  );
  const detail = `${formatMs(ours.ms)} against ${formatMs(theirs.ms)}; ${compare(JSON.parse(ours.answer.stdout), Number(theirs.answer.stdout))}`;
  yield result({
    case: 'the whole command',
    peer: 'MNE with pyRiemann',
    ratio: theirs.ms / ours.ms,
    target: 3,
    detail,
  });
};

export default { methods, command, scale } satisfies Record<string, Part>;
