// Trains a model on real data in three worker threads, and then replays the run: node examples/train-in-threads.js
import { mkdir } from 'node:fs/promises';
import { writeFile } from '@theoremkit/io/node';
import { replay } from '@theoremkit/loscar-sgd';
import { trainInThreads } from '@theoremkit/loscar-sgd/threads';
import { trainingResultToHtml, trainingResultToText } from '@theoremkit/report';
import stepFor, { describe, init } from './wages/model.js';

const workers = 3;
const module = new URL('wages/model.js', import.meta.url);
const result = await trainInThreads({ module, init, workers, window: { steps: 20 }, density: 0.3, rounds: 40 });
console.log(`${trainingResultToText(result)}\n\n${describe(result.model)}`);

// Timing decides how many steps overlap, so no two runs are alike. The history is enough to repeat this one.
const steps = Array.from({ length: workers }, (_, worker) => stepFor({ worker, workers }));
const reports = [...replay(result, { init, step: (x, context) => steps[context.worker](x, context) })];
const isSame = reports[reports.length - 1].mean.every((value, j) => value === result.model[j]);
console.log(`The replay in the simulator ends with ${isSame ? 'the very same' : 'a different'} model.`);

await mkdir('out', { recursive: true });
await writeFile('out/example-training.html', trainingResultToHtml(result, { source: 'the wages of 1985' }));
console.log('Wrote out/example-training.html');
