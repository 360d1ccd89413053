import { writeFileSync } from 'node:fs';
import type { Table } from '@theoremkit/core';
import type { Timed } from '../measure.js';
import { type PythonPeer, startPeer } from '../python-peer.js';
import { scratchPath } from '../scratch.js';
import { encode } from '../trees/encode.js';

const COLUMNS = { name: '', file: '', target: 'label', ignore: ['group'] };

export function startFairlearn(): PythonPeer {
  return startPeer('noisy.py', 'jrf-fairness');
}

/** Gives the peer one-hot columns, which are made outside its timing. */
export async function sendRows(peer: PythonPeer, train: Table, test: Table): Promise<void> {
  const tested = encode(test, COLUMNS);
  const path = scratchPath('features');
  const columns = encode(train, COLUMNS).flatMap((column, j) => [column, tested[j]]);
  writeFileSync(path, Buffer.concat(columns.map(({ buffer }) => Buffer.from(buffer))));
  const rows = train.rowCount + test.rowCount;
  await peer.call('load', { path, rows, labels: train.values('label'), groups: train.values('group') });
}

/** Its model is a random mixture, so it answers with each test row's chance of a yes. */
export function fitFairlearn(peer: PythonPeer, maxGap: number): Promise<Timed<number[]>> {
  return peer.call('exponentiated_gradient', { max_gap: maxGap });
}
