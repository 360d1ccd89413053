// Simulates twelve people whose alpha rhythm fades when they count, tests a decoder on people that it has not seen, and
// labels a new recording: node examples/decode-eeg.js
import { mkdir } from 'node:fs/promises';
import { createRandom } from '@theoremkit/core';
import { bandPass, EegDecoder, evaluateDecoder } from '@theoremkit/eeg-decoding';
import { writeFile } from '@theoremkit/io/node';
import { eegPredictionsToText, eegResultToHtml, eegResultToText } from '@theoremkit/report';

const SAMPLE_RATE = 128;
/** How much of the rhythm each electrode picks up: most at the back of the head. */
const REACH = { Fz: 0.1, Cz: 0.3, Pz: 0.7, Oz: 1 };

/** @param {number} subject @param {string} task */
function record(subject, task) {
  const person = createRandom(subject);
  const random = person.stream(task);
  const noise = () => Float64Array.from({ length: 40 * SAMPLE_RATE }, random.normal);
  const alpha = bandPass(noise(), { sampleRate: SAMPLE_RATE, band: [9, 11] });
  // The last person is unusual: their rhythm grows when they count.
  const isStrong = (task === 'rest') !== (subject === 12);
  const size = (isStrong ? 60 : 25) * Math.exp(0.2 * person.normal());
  const signals = Object.values(REACH).map((reach) => {
    const gain = 10 * Math.exp(0.1 * person.normal());
    return noise().map((value, t) => gain * value + reach * size * alpha[t]);
  });
  return { channels: Object.keys(REACH), sampleRate: SAMPLE_RATE, signals };
}

// Each is made only when it is needed, as a file would be read.
const recordings = Array.from({ length: 12 }, (_, i) => i + 1).flatMap((subject) =>
  ['rest', 'counting'].map((task) => ({ subject, task, load: () => record(subject, task) })),
);
const result = evaluateDecoder(recordings, { target: 'task', permutations: 99, spectra: true, refit: true });
console.log(eegResultToText(result));

const decoder = EegDecoder.fromJSON(JSON.stringify(result.model));
const windows = decoder.predict(record(13, 'counting'));
console.log(`\n${eegPredictionsToText({ classes: decoder.classes, recordings: ['a new person, counting'], windows })}`);

await mkdir('out', { recursive: true });
await writeFile('out/eeg.html', eegResultToHtml(result, { source: 'simulated people' }));
console.log('\nWrote out/eeg.html');
