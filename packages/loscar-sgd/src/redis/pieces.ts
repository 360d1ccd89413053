import type { Incoming, Outgoing } from '../protocol/transport.js';
import type { Clients } from './client.js';

/** Where the values of a large message are: in the fields `name:0`, `name:1` and so on of the run's hash. */
export interface Pieces {
  readonly name: string;
  readonly bytes: number;
  readonly pieceBytes: number;
}

/** Enough to keep a link busy while a request makes its round trip. */
const BYTES_IN_FLIGHT = 16 * 2 ** 20;
const MOST_IN_FLIGHT = 64;

/** Splits the values of large messages, which would stall Redis and at 512 MiB be refused, and joins them again. */
export class PieceStore {
  constructor(
    private readonly clients: Clients,
    private readonly key: string,
    readonly pieceBytes: number,
    private readonly expireMs: number,
  ) {}

  /** The fields of a stream entry. The pieces of a large message are stored first, so no reader sees part of one. */
  async toFields(kind: 'mail' | 'result', message: Outgoing): Promise<(string | Buffer)[]> {
    if (message.values.length <= this.pieceBytes) return ['header', message.header, 'values', asBuffer(message.values)];
    return ['header', message.header, 'pieces', JSON.stringify(await this.write(kind, message))];
  }

  fromFields([, header, form, content]: readonly Buffer[]): Incoming {
    if (String(form) === 'pieces') return this.incoming(String(header), JSON.parse(String(content)));
    return {
      header: String(header),
      // Copied in either case, as the client's bytes need not be aligned for floats.
      async read(into = new Uint8Array(content.length)) {
        into.set(content);
        return into;
      },
    };
  }

  async write(kind: 'mail' | 'result' | 'snapshot', { round, ticket, values }: Outgoing): Promise<Pieces> {
    const pieces = { name: `${kind}:${round}:${ticket}`, bytes: values.length, pieceBytes: this.pieceBytes };
    await Promise.all([
      forEachPiece(pieces, (field, start) =>
        this.clients.send(['HSET', this.key, field, asBuffer(values.subarray(start, start + this.pieceBytes))]),
      ),
      // In case the run was gone, and the first piece has made its hash anew.
      this.clients.send(['PEXPIRE', this.key, this.expireMs]),
    ]);
    return pieces;
  }

  incoming(header: string, pieces: Pieces): Incoming {
    const read = async (into: Uint8Array = new Uint8Array(pieces.bytes)): Promise<Uint8Array | null> => {
      let isWhole = true;
      await forEachPiece(pieces, async (field, start) => {
        const piece = await this.clients.send<Buffer | null>(['HGET', this.key, field]);
        if (piece) into.set(piece, start);
        else isWhole = false;
      });
      return isWhole ? into : null;
    };
    return { header, read };
  }
}

/** Visits several pieces at once. Even after a failure it waits for all, so that none is written to a buffer later. */
async function forEachPiece(
  { name, bytes, pieceBytes }: Pieces,
  visit: (field: string, start: number) => Promise<unknown>,
): Promise<void> {
  const count = Math.ceil(bytes / pieceBytes);
  let next = 0;
  const work = async (): Promise<void> => {
    for (let index = next++; index < count; index = next++) await visit(`${name}:${index}`, index * pieceBytes);
  };
  const lanes = Math.min(count, Math.ceil(BYTES_IN_FLIGHT / pieceBytes), MOST_IN_FLIGHT);
  for (const outcome of await Promise.allSettled(Array.from({ length: lanes }, work))) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
}

function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}
