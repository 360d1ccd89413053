import {
  estimateSamples,
  type FitRotationsOptions,
  fitRotations,
  type RotationFit,
  wigner,
} from '@theoremkit/so3-regression';
import { interleave, type Timed, timed } from '../measure.js';
import { type PythonPeer, startPeer } from '../python-peer.js';
import { formatMs, type Part, type Result, result } from '../result.js';
import { NOISE, relativeError, type Simulated, simulate } from '../rotations/maier-saupe.js';
import { learningRate } from '../rotations/rate.js';

const BOTH = { invariant: true, bodyOrder: 2, bandwidth: 12 };
const PENALTY = 205 * NOISE;

function fit({ columns, rotations }: Simulated, options: Partial<FitRotationsOptions> = {}): RotationFit {
  return fitRotations(columns, { target: 'energy', rotations, ...options });
}

function atMost(name: string, found: number, limit: number, detail = found.toPrecision(3)): Result {
  return result({ case: name, peer: `a limit of ${limit}`, ratio: limit / found, target: 1, detail });
}

async function loaded(): Promise<{ python: PythonPeer; train: Simulated; test: Simulated }> {
  const [python, train, test] = [
    startPeer('rotations.py', 'so3-regression'),
    simulate(4, 2000, 1),
    simulate(4, 1000, 2),
  ];
  await python.call('load', { train: train.quaternions, targets: [...train.columns.energy], test: test.quaternions });
  return { python, train, test };
}

const PEERS = [
  { peer: 'KernelRidge on matrix entries', call: 'kernel_ridge', keywords: { invariant: false }, target: 4 },
  { peer: 'KernelRidge on relative rotations', call: 'kernel_ridge', keywords: { invariant: true }, target: 4 },
  { peer: 'boosting on matrix entries', call: 'boosting', keywords: { invariant: false }, target: null },
  { peer: 'boosting on relative rotations', call: 'boosting', keywords: { invariant: true }, target: null },
  { peer: 'this basis in NumPy', call: 'same_basis', keywords: { penalty: PENALTY }, target: null },
];

const peers: Part = async function* () {
  const { python, train, test } = await loaded();
  const ourFit = timed(() => fit(train, { ...BOTH, penalty: PENALTY }).model.predict(test.columns));
  for (const { peer, call, keywords, target } of PEERS) {
    const [ours, theirs] = await interleave([ourFit, () => python.call<Timed<number[]>>(call, keywords)], {
      rounds: 7,
      warmUps: 3,
    });
    if (call === 'same_basis' && !(relativeError(ours.answer, theirs.answer) < 1e-18))
      throw new Error('NumPy disagrees.');
    const [own, other] = [ours, theirs].map(({ answer }) => relativeError(answer, test.energies).toPrecision(3));
    const detail = `${formatMs(ours.ms)} against ${formatMs(theirs.ms)}; relative squared error ${own} against ${other}`;
    yield result({
      case: 'fit 2,000 rows of 4 bodies and predict 1,000',
      peer,
      ratio: theirs.ms / ours.ms,
      target,
      detail,
    });
  }
  python.close();
};

const accuracy: Part = async function* () {
  const test = simulate(4, 1000, 2);
  const models = [11, 12, 13, 14, 15].map((seed) => fit(simulate(4, 2000, seed)).model);
  const mean = (errors: number[]): number => errors.reduce((a, b) => a + b) / errors.length;
  const energy = mean(models.map((model) => relativeError(model.predict(test.columns), test.energies)));
  const torque = mean(models.map((model) => relativeError(model.torques(test.columns).flat(2), test.torques.flat(2))));
  yield atMost('relative squared error of the energy, with no options', energy, 0.015);
  yield atMost('relative squared error of the torques', torque, 0.01);
};

const matrices: Part = async function* () {
  const { python, test } = await loaded();
  const quaternions = test.quaternions.flat();
  for (const degree of [2, 4]) {
    const [ours, theirs] = await interleave(
      [
        timed(() => quaternions.map((quaternion) => wigner(quaternion, degree)).at(-1)?.values ?? []),
        () => python.call<Timed<number[]>>('wigner', { degree }),
      ],
      { rounds: 21, warmUps: 10 },
    );
    if (!(relativeError([...ours.answer], theirs.answer) < 1e-24)) throw new Error('NumPy disagrees.');
    const [own, other] = [ours, theirs].map(({ ms }) => ((1000 * ms) / quaternions.length).toPrecision(2));
    const detail = `${own} µs against ${other} µs a matrix`;
    yield result({
      case: `Wigner matrices of degree ${degree}`,
      peer: 'batched NumPy',
      ratio: theirs.ms / ours.ms,
      target: 1,
      detail,
    });
  }
  python.close();
};

const FORECASTS = [
  { bodies: 2, invariant: true, bodyOrder: 2, method: 'ridge', repeats: 200 },
  { bodies: 3, invariant: true, bodyOrder: 2, method: 'ridge', repeats: 40 },
  { bodies: 4, invariant: true, bodyOrder: 2, method: 'ridge', repeats: 20 },
  { bodies: 3, invariant: true, bodyOrder: 3, method: 'ridge', repeats: 20 },
  { bodies: 2, invariant: false, bodyOrder: 2, method: 'ridge', repeats: 2 },
  { bodies: 4, invariant: true, bodyOrder: 2, method: 'projection', repeats: 20 },
] as const;

const forecasts: Part = async function* () {
  for (const { bodies, repeats, ...priors } of FORECASTS) {
    const [options, test] = [{ ...priors, bandwidth: 12 }, simulate(bodies, 1000, 0)];
    const rows = estimateSamples({ ...options, bodies, noise: NOISE, error: 0.1 });
    const { basisSize } = fit(simulate(bodies, 100, 0), options);
    const penalty = priors.method === 'ridge' ? basisSize * NOISE : undefined;
    let error = 0;
    for (let seed = 1; seed <= repeats; seed++) {
      const { model } = fit(simulate(bodies, rows, seed), { ...options, penalty });
      error += relativeError(model.predict(test.columns), test.energies) / repeats;
    }
    const detail = `${rows} rows gave ${error.toFixed(3)}, for a forecast of 0.1`;
    yield atMost(
      `forecast's miss, ${priors.method} on ${basisSize} functions`,
      Math.abs(error / 0.1 - 1),
      0.15,
      detail,
    );
  }
};

const selection: Part = async function* () {
  for (const [handed, order] of [
    [0, 2],
    [0.5, 3],
  ]) {
    const chosen = Array.from(
      { length: 20 },
      (_, seed) => fit(simulate(3, 1000, seed, handed), { invariant: true }).bodyOrder,
    );
    const right = chosen.filter((found) => found === order).length;
    const name = `body order ${order} found in 1,000 rows of 3 bodies`;
    yield result({ case: name, peer: 'every run', ratio: right / 20, target: null, detail: `${right} of 20 runs` });
  }
};

const search: Part = async function* () {
  for (const rows of [2000, 100_000]) {
    const train = simulate(4, rows, 1);
    const [{ ms, answer }] = await interleave([timed(() => fit(train))], { rounds: 1, warmUps: 0 });
    if (answer.basisSize !== 205) throw new Error(`The search chose ${answer.basisSize} functions.`);
    const [given] = await interleave([timed(() => fit(train, BOTH))], { rounds: 1, warmUps: 1 });
    yield result({
      case: `search ${rows} rows of 4 bodies`,
      peer: 'our fit with the basis given',
      ratio: given.ms / ms,
      target: null,
      detail: `${formatMs(ms)} against ${formatMs(given.ms)}`,
    });
  }
};

export default { peers, accuracy, wigner: matrices, forecasts, selection, rate: learningRate, search } satisfies Record<
  string,
  Part
>;
