import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRandom } from '@theoremkit/core';
import { commandWithPeak } from '../process.js';
import { formatMs, type Part, result } from '../result.js';
import { scratchPath } from '../scratch.js';

const [PEOPLE, CHANNELS, RATE, SECONDS_A_STATE] = [74, 64, 250, 300];

/** Files named and laid out as L-FAME's: noise of each person's own gains, with more on one channel in meditation. */
function writeStudy(folder: string): void {
  const length = RATE * SECONDS_A_STATE;
  const random = createRandom(1);
  const noise = new Float32Array(2 ** 22).map(() => random.normal());
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${CHANNELS}, ${length}), }`.padEnd(117);
  const samples = new Float32Array(CHANNELS * length);
  mkdirSync(folder);
  for (let person = 1; person <= PEOPLE; person++) {
    const gains = Array.from({ length: CHANNELS }, () => 10 * Math.exp(0.1 * random.normal()));
    for (const task of ['restCE01', 'slMedita']) {
      for (const [c, gain] of gains.entries()) {
        const [from, scale] = [random.integer(noise.length - length), c === 0 && task === 'slMedita' ? 2 * gain : gain];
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

/** The default method, and the one that keeps most of each window. Saving fits all windows, which no fold does. */
export const scale: Part = async function* () {
  const folder = scratchPath('eeg');
  writeStudy(folder);
  for (const method of ['tangent', 'filter-bank']) {
    const flags = ['--method', method, '--save', scratchPath(`${method}.json`), '--json'];
    const { ms, answer } = await commandWithPeak('eeg', folder, ...flags)();
    const { rows, verdict } = JSON.parse(answer.stdout);
    if (rows !== PEOPLE * (SECONDS_A_STATE - 2) || verdict !== 'above')
      throw new Error(`${rows} windows gave the verdict ${verdict}.`);
    yield result({
      case: `74 people × 64 channels × 10 minutes, ${method}, memory`,
      peer: '1 GB',
      ratio: 1000 / answer.megabytes,
      target: 1,
      detail: `peak ${answer.megabytes.toFixed(0)} MB resident, in ${formatMs(ms)}`,
    });
  }
  rmSync(folder, { recursive: true });
};
