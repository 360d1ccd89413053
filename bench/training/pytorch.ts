import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { startProxy } from 'theoremkit-e2e/training/delaying-proxy.js';
import { startPeer } from '../python-peer.js';
import { scratchPath } from '../scratch.js';
import type { Trace } from './jobs.js';
import { SIZE } from './logistic.js';

interface Setting {
  readonly ranks: number;
  readonly data: string;
  readonly batch: number;
  readonly windowMs: number;
  readonly delayMs: number;
}

export interface PyTorch {
  /** Each rank takes at least `steps`. */
  train(rate: number, steps: number): Promise<Trace[]>;
  close(): Promise<void>;
}

/** PyTorch's periodic averaging, with the same delay between its ranks as ours have to Redis. */
export async function startPyTorch({ ranks, data, batch, windowMs, delayMs }: Setting): Promise<PyTorch> {
  const proxies: Awaited<ReturnType<typeof startProxy>>[] = [];
  // A rank sends the last byte of its loopback host and its port, and gets the port of a proxy to there.
  const broker = createServer((socket) =>
    socket.once('data', async (request) => {
      const proxy = await startProxy(request.readUInt16BE(1), { delayMs, host: `127.0.0.${request[0]}` });
      proxies.push(proxy);
      socket.end(Uint8Array.of(proxy.port >> 8, proxy.port & 255));
    }),
  );
  await once(broker.listen(0, '127.0.0.1'), 'listening');
  const peers = Array.from({ length: ranks }, () => startPeer('periodic_averaging.py', 'loscar-sgd'));
  const place = { ranks, data, size: SIZE, store: scratchPath('gloo'), broker: (broker.address() as AddressInfo).port };
  await Promise.all(peers.map((peer, rank) => peer.call('join', { ...place, rank })));
  broker.close();

  return {
    async train(rate, steps) {
      // It has one period for all. That is set to fill the same window, at the speed that the machine has now.
      const stepTimes = await Promise.all(peers.map((peer) => peer.call<number>('step_ms', { batch })));
      const period = Math.ceil(windowMs / Math.max(...stepTimes));
      const rounds = Math.ceil(steps / period);
      return Promise.all(peers.map((peer) => peer.call<Trace>('train', { batch, rate, period, rounds })));
    },
    async close() {
      for (const peer of peers) peer.close();
      await Promise.all(proxies.map((proxy) => proxy.stop()));
    },
  };
}
