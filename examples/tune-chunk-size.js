// Finds the chunk size at which this machine streams a file fastest: node examples/tune-chunk-size.js
import { createHash, randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ConvexSearch } from '@theoremkit/bandit-convex';
import { tuneResultToHtml, tuneResultToText } from '@theoremkit/report';

const folder = await mkdtemp(join(tmpdir(), 'chunks-'));
const file = join(folder, 'data.bin');
await writeFile(file, randomBytes(4 * 2 ** 20));

/**
 * Small chunks cost a call each. With large ones, hashing waits for reading, and memory is slow to allocate.
 * @param {number} kibibytes
 */
async function millisecondsToHash(kibibytes) {
  const start = performance.now();
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file, { highWaterMark: 1024 * kibibytes })) hash.update(chunk);
  hash.digest();
  return performance.now() - start;
}

// On a log scale, a tolerance of 2 asks for the best size to within a factor of 3.
const search = new ConvexSearch({ domain: [4, 4096], step: 4, scale: 'log', tolerance: 2 });
/** @type {import('@theoremkit/bandit-convex').Sample[]} */
const measurements = [];
/** @type {{ samples: number, interval: import('@theoremkit/core').Interval }[]} */
const intervals = [];
/** @param {(typeof measurements)[number]} sample */
function onSample(sample) {
  const { samples, interval } = search.result;
  measurements.push(sample);
  intervals.push({ samples, interval });
}
const result = await search
  .run(millisecondsToHash, { timeLimitMs: 5000, onSample })
  .finally(() => rm(folder, { recursive: true }));
console.log(`Chunk size in KiB\n${tuneResultToText(result)}`);

await mkdir('out', { recursive: true });
await writeFile('out/example-tune.html', tuneResultToHtml({ ...result, measurements, intervals }));
console.log('Wrote out/example-tune.html');
