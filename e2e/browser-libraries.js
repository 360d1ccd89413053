// One real call of each package's main entry, small enough to check by hand.
import { race, weightedMean } from '@theoremkit/apr-spw';
import { minimize } from '@theoremkit/bandit-convex';
import { fitMap } from '@theoremkit/behavior-geometry';
import { multiply, toArrays, toMatrix } from '@theoremkit/core';
import { bandPower } from '@theoremkit/eeg-decoding';
import { readTable } from '@theoremkit/io';
import { fairnessGap, noise } from '@theoremkit/jrf-fairness';
import { fitRanking } from '@theoremkit/judgment-ranking';
import { sgd, simulate } from '@theoremkit/loscar-sgd';
import { audit } from '@theoremkit/mio-fairness';
import { solveNash } from '@theoremkit/nash-inference';
import { treeToSvg } from '@theoremkit/report';
import { stepDistribution } from '@theoremkit/sia-steering';
import { fitRotations, randomRotations } from '@theoremkit/so3-regression';
import { fitTree } from '@theoremkit/splinter-trees';

globalThis.callEach = async () => {
  // 30% of the women are hired, and 70% of the men.
  const people = Array.from({ length: 200 }, (_, i) => ({
    sex: i < 100 ? 'f' : 'm',
    hired: i % 100 < (i < 100 ? 30 : 70),
  }));
  const found = audit(people, { protected: 'sex', outcome: 'hired', direction: 'lower' });
  const { observedGap, gap } = fairnessGap(people, {
    protected: 'sex',
    outcome: 'hired',
    groupNoise: noise.symmetric(0.1),
  });
  const { model, backend } = fitTree({ x: [1, 2, 3, 4], y: ['low', 'low', 'high', 'high'] }, { target: 'y' });
  const raced = await race(async ({ index }) => index, { n: 2, k: 2 }).settled;
  const kept = raced.kept.map(({ value }) => value);
  const { status, x } = await minimize((setting) => Math.abs(setting - 20), { domain: [1, 64], step: 1, tolerance: 0 });
  // Each step halves the one parameter.
  const step = sgd((point, gradient) => gradient.set(point), { learningRate: 0.5 });
  const rounds = simulate({
    init: Float64Array.of(1),
    step,
    stepTimes: [1, 1],
    window: 2,
    delay: 0,
    density: 1,
    rounds: 3,
  });
  const square = toMatrix([
    [1, 2],
    [3, 4],
  ]);

  return {
    'apr-spw': { kept, mean: weightedMean(raced, kept) },
    'bandit-convex': { status, x },
    core: { product: toArrays(multiply(square, square)) },
    'eeg-decoding': bandPower(
      Array.from({ length: 400 }, (_, t) => 2 * Math.sin((Math.PI * t) / 5)),
      { sampleRate: 100 },
    ),
    'behavior-geometry': fitMap({ model: ['a', 'b'], q1: [0, 1], q2: [1, 1] }).eigenvalues,
    io: (await readTable(new Blob(['zip;rent\n02134;1.250,50']))).table.toRows(),
    'jrf-fairness': { observedGap, gap },
    'judgment-ranking': fitRanking([{ a: 'x', b: 'y', a_wins: 3, b_wins: 1 }]).model.predict([['x', 'y']]),
    'loscar-sgd': [...[...rounds].at(-1).mean],
    'mio-fairness': { worst: found.subgroups[0].text, value: found.value },
    'nash-inference': [
      ...solveNash([
        [0.5, 1, 0],
        [0, 0.5, 1],
        [1, 0, 0.5],
      ]).probabilities,
    ],
    report: treeToSvg(model).match(/class="leaf"/g).length,
    'sia-steering': [...stepDistribution([0, 0], { values: [0, Math.log(3)], weight: 1 }).probabilities],
    // The height of the body's z axis, which is 1 for the identity.
    'so3-regression': fitRotations(
      randomRotations(40).map(([w, x, y, z]) => [w, x, y, z, 1 - 2 * (x * x + y * y)]),
      { target: 'c5', rotations: [{ quaternion: ['c1', 'c2', 'c3', 'c4'] }], penalty: 1e-9 },
    ).model.predict([[1, 0, 0, 0]]),
    'splinter-trees': { backend, predictions: model.predict([{ x: 0 }, { x: 9 }]) },
  };
};
