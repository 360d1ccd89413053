import type { MessagePort } from 'node:worker_threads';
import type { MemoryStore } from '../protocol/memory-store.js';
import type { Incoming, Outgoing, ReadLimits, WorkerLink } from '../protocol/transport.js';

/** A message with a buffer of its own, which moves between threads without a copy. */
interface Parcel {
  readonly header: string;
  readonly values: Uint8Array<ArrayBuffer>;
}

type Request =
  | { readonly method: 'readRecord' | 'takeTicket' | 'readSnapshot' }
  | { readonly method: 'send'; readonly message: Outgoing }
  | { readonly method: 'readResults'; readonly after: number; readonly limits: ReadLimits };

type Answer = string | number | null | Parcel[];

/** Answers one worker thread from the store, until the port closes. */
export function servePort(port: MessagePort, store: MemoryStore): void {
  const link = store.connect();
  const pack = (messages: readonly (Incoming | null)[]): Promise<Parcel[]> =>
    Promise.all(
      messages
        .filter((message) => message !== null)
        .map(async ({ header, read }) => ({ header, values: ((await read()) as Uint8Array).slice() })),
    );
  const answerTo = async (request: Request): Promise<Answer> => {
    switch (request.method) {
      case 'send':
        store.deliver(request.message);
        return null;
      case 'readResults':
        return pack(await link.readResults(request.after, request.limits));
      case 'readSnapshot':
        return pack([await link.readSnapshot()]);
      default:
        return link[request.method]();
    }
  };
  port.on('message', async ({ id, request }: { id: number; request: Request }) => {
    const answer = await answerTo(request);
    port.postMessage({ id, answer }, Array.isArray(answer) ? answer.map(({ values }) => values.buffer) : []);
  });
  port.on('close', link.close);
}

/** The other end of {@link servePort}. */
export function linkOverPort(port: MessagePort): WorkerLink {
  const waiting = new Map<number, (answer: never) => void>();
  let requestCount = 0;
  port.on('message', ({ id, answer }: { id: number; answer: never }) => {
    waiting.get(id)?.(answer);
    waiting.delete(id);
  });
  const ask = <Value extends Answer>(request: Request, moved: ArrayBuffer[] = []): Promise<Value> =>
    new Promise((resolve) => {
      waiting.set(++requestCount, resolve);
      port.postMessage({ id: requestCount, request }, moved);
    });

  // The buffer that brought an average takes the next offer back, so a round leaves this thread no garbage.
  let spare: Uint8Array<ArrayBuffer> | undefined;
  const unpack = ({ header, values }: Parcel): Incoming => ({
    header,
    async read(into) {
      if (!into) return values;
      into.set(values);
      spare = values;
      return into;
    },
  });

  return {
    readRecord: () => ask({ method: 'readRecord' }),
    takeTicket: () => ask({ method: 'takeTicket' }),
    async send(message) {
      const values = spare?.length === message.values.length ? spare : new Uint8Array(message.values.length);
      if (values === spare) spare = undefined;
      values.set(message.values);
      await ask({ method: 'send', message: { ...message, values } }, [values.buffer]);
    },
    readResults: async (after, limits) => (await ask<Parcel[]>({ method: 'readResults', after, limits })).map(unpack),
    readSnapshot: async () => (await ask<Parcel[]>({ method: 'readSnapshot' })).map(unpack)[0] ?? null,
    close: () => port.close(),
  };
}
