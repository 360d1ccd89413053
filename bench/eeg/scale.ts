import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRandom } from '@theoremkit/core';
import { commandWithPeak } from '../process.js';
import { formatMs, type Part, result } from '../result.js';
import { scratchPath } from '../scratch.js';

const [PEOPLE, CHANNELS, RATE, SECONDS_A_STATE] = [74, 64, 250, 300];

/** Files named and laid out as L-FAME's: noise of each person's own gains, with more on one channel in meditation. */
export function writeStudy(folder: string): void {
  const length = RATE * SECONDS_A_STATE;
  const random = createRandom(1);
  const noise = new Float32Array(2 ** 22).map(() => random.normal());
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${CHANNELS}, ${length}), }`.padEnd(117);
  const samples = new Float32Array(CHANNELS * length);
  mkdirSync(folder);
  for (let person = 1; person <= PEOPLE; person++) {
    const gains = Array.from({ length: CHANNELS }, () => 10 * Math.exp(0.3 * random.normal()));
    for (const task of ['restCE01', 'slMedita']) {
      for (const [c, gain] of gains.entries()) {
        const [from, scale] = [
          random.integer(noise.length - length),
          c === 0 && task === 'slMedita' ? 1.5 * gain : gain,
        ];
        // Neighbours share most of their signal, as electrodes do.
        for (let t = 0, at = c * length; t < length; t++, at++)
          samples[at] = scale * noise[from + t] + (c > 0 ? 0.9 * samples[at - length] : 0);
      }
      const name = `sub-${String(person).padStart(3, '0')}_ses-premedita_task-${task}_eeg_preproc.npy`;
      writeFileSync(
        `${folder}/${name}`,
        Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, 'latin1'), new Uint8Array(samples.buffer)]),
      );
    }
  }
}

/** The command's peak memory on 2.8 GB of recordings. Saving a decoder fits all windows, which holds more than any fold. */
export const scale: Part = async function* () {
  const folder = scratchPath('eeg');
  writeStudy(folder);
  const { ms, answer } = await commandWithPeak(
    'eeg',
    folder,
    '--folds',
    '2',
    '--save',
    scratchPath('decoder.json'),
    '--json',
  )();
  rmSync(folder, { recursive: true });
  const { rows, verdict } = JSON.parse(answer.stdout);
  if (rows !== PEOPLE * (SECONDS_A_STATE - 2) || verdict !== 'above')
    throw new Error(`${rows} windows gave the verdict ${verdict}.`);
  const detail = `peak ${answer.megabytes.toFixed(0)} MB resident, in ${formatMs(ms)}`;
  yield result({
    case: '74 people × 64 channels × 10 minutes, memory',
    peer: '1 GB',
    ratio: 1000 / answer.megabytes,
    target: 1,
    detail,
  });
};
