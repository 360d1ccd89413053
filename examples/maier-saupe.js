// Learns the Maier-Saupe energy of three rod-like molecules, and plots how many rows each prior saves:
// node examples/maier-saupe.js
import { mkdir } from 'node:fs/promises';
import { createRandom, dot } from '@theoremkit/core';
import { writeCsv } from '@theoremkit/io';
import { writeFile } from '@theoremkit/io/node';
import { learningCurvesToSvg, rotationsResultToText } from '@theoremkit/report';
import { estimateSamples, fitRotations, randomRotations } from '@theoremkit/so3-regression';

const [BODIES, BANDWIDTH, NOISE] = [3, 12, 0.1];
const VARIANCE = 3 / 5; // 1/5 for each pair
const MOST_ROWS = 1800;
const CLASSES = [
  { name: 'neither prior', invariant: false, bodyOrder: 3 },
  { name: 'body order 2', invariant: false, bodyOrder: 2 },
  { name: 'invariant', invariant: true, bodyOrder: 3 },
  { name: 'both priors', invariant: true, bodyOrder: 2 },
];
const rotations = [1, 2, 3].map((body) => ({ quaternion: [...'wxyz'].map((part) => part + body) }));
const random = createRandom(1);

/** @param {number} count @param {number} noise @returns {Record<string, number>[]} */
function simulate(count, noise) {
  return Array.from({ length: count }, () => {
    const bodies = randomRotations(BODIES, { seed: random.integer(2 ** 40) });
    const axes = bodies.map(([w, x, y, z]) => [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)]);
    const pairs = axes.flatMap((u, i) => axes.slice(0, i).map((v) => (1 - 3 * dot(u, v) ** 2) / 2));
    const energy = pairs.reduce((a, b) => a + b) + Math.sqrt(noise * VARIANCE) * random.normal();
    const cells = rotations.flatMap(({ quaternion }, body) => quaternion.map((name, k) => [name, bodies[body][k]]));
    return { ...Object.fromEntries(cells), energy };
  });
}

const rows = simulate(1000, NOISE);
console.log(`The noise alone gives an error of about ${Math.sqrt(NOISE * VARIANCE).toFixed(3)}.\n`);
console.log(`${rotationsResultToText(fitRotations(rows, { target: 'energy', rotations }))}\n`);

const test = simulate(2000, 0);
const curves = CLASSES.map(({ name, ...priors }) => {
  const shape = { ...priors, bandwidth: BANDWIDTH };
  const rowsFor = (/** @type {number} */ error) => estimateSamples({ ...shape, bodies: BODIES, noise: NOISE, error });
  const forecast = Array.from({ length: 41 }, (_, k) => 0.85 * 0.9 ** k).map((error) => ({
    rows: rowsFor(error),
    error,
  }));
  const counts = [0.85, 0.7, 0.3, 0.1, 0.05, 0.02].map(rowsFor).filter((count) => count >= 40 && count <= MOST_ROWS);
  // The forecast is for the best penalty, which is the number of functions times the noise.
  const penalty = NOISE * fitRotations(rows.slice(0, 20), { target: 'energy', rotations, ...shape }).basisSize;
  const measured = counts.map((count) => {
    const { testError } = fitRotations(simulate(count, NOISE), {
      target: 'energy',
      rotations,
      ...shape,
      penalty,
      test,
    });
    return { rows: count, error: (testError ?? 0) ** 2 / VARIANCE };
  });
  return { name, forecast, measured, needed: rowsFor(0.1) };
});
console.log('Rows forecast to bring the squared error down to a tenth of the variance, and the saving:');
for (const { name, needed } of curves) {
  console.log(`  ${name.padEnd(14)}${String(needed).padStart(6)}  ${Math.round(curves[0].needed / needed)}×`);
}

await mkdir('out', { recursive: true });
await writeFile('out/maier-saupe.csv', writeCsv(rows));
await writeFile('out/rows-by-prior.svg', learningCurvesToSvg(curves));
console.log('Wrote out/maier-saupe.csv and out/rows-by-prior.svg');
