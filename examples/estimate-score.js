// Picks 25 of 400 items from the results of 60 simulated models, and estimates a new model that beats them all:
// node examples/estimate-score.js
import { mkdir } from 'node:fs/promises';
import { fitProbes } from '@theoremkit/behavior-geometry';
import { createRandom } from '@theoremkit/core';
import { writeFile } from '@theoremkit/io/node';
import { probesResultToHtml, probesResultToText } from '@theoremkit/report';

const random = createRandom(1);
const difficulties = Array.from({ length: 400 }, () => 1 + 2 * random.normal());

/**
 * Stands for running a model on the whole benchmark.
 * @param {string} model
 * @param {string} family
 * @param {number} ability
 */
function evaluate(model, family, ability) {
  return difficulties.map((difficulty, k) => {
    const score = Number(random.float() < 1 / (1 + Math.exp(difficulty - ability)));
    return { model, family, item: `q${k}`, score };
  });
}

const known = Array.from({ length: 60 }, (_, k) =>
  evaluate(`model-${k}`, `family-${k % 10}`, -1 + 2 * random.float()),
).flat();
const fit = fitProbes(known);
console.log(probesResultToText(fit));

const frontier = evaluate('frontier', 'new', 3);
const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(0)}%`;
console.log(
  `\nA far better model scores ${percent(frontier.filter(({ score }) => score).length / frontier.length)} on all items.`,
);
for (const { model } of [fit, fitProbes(known, { method: 'chosen' })]) {
  const [{ estimate, interval }] = model.predict(frontier.filter(({ item }) => model.probes.includes(item)));
  console.log(
    `From 25, the method ${model.method} says ${percent(estimate)} (${interval?.map(percent).join(' to ')}).`,
  );
}

await mkdir('out', { recursive: true });
await writeFile('out/example-probes.html', probesResultToHtml(fit));
console.log('Wrote out/example-probes.html');
