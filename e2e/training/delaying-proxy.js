import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** @import { AddressInfo, Socket } from 'node:net' */

/**
 * A slow link to a loopback port. It holds all bytes for `delayMs` in each direction, and counts them.
 * @param {number} targetPort
 * @param {{ delayMs?: number, host?: string }} [options] `host` is the loopback address of both ends.
 */
export async function startProxy(targetPort, { delayMs = 0, host = '127.0.0.1' } = {}) {
  /** @type {Set<Socket>} */
  const sockets = new Set();
  const bytes = { up: 0, down: 0 };

  /** @type {(from: Socket, to: Socket, direction: 'up' | 'down') => void} */
  const forward = (from, to, direction) => {
    /** Timers of one duration fire in order. @type {(act: () => void) => unknown} */
    const later = (act) => (delayMs > 0 ? setTimeout(act, delayMs) : act());
    sockets.add(from);
    from.on('data', (chunk) => {
      bytes[direction] += chunk.length;
      later(() => to.writable && to.write(chunk));
    });
    from.on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      later(() => to.end());
    });
  };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: targetPort, host, noDelay: true });
    forward(near, far, 'up');
    forward(far, near, 'down');
  });
  await once(server.listen(0, host), 'listening');
  const { port } = /** @type {AddressInfo} */ (server.address());

  /** Drops every connection, with the bytes that are on their way. New ones are accepted. */
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  const stop = async () => {
    cut();
    await once(server.close(), 'close');
  };
  return { port, url: `redis://${host}:${port}`, bytes, cut, stop };
}
