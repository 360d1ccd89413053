import { Byte, breaksLine } from './ascii.js';
import { withRoom } from './buffers.js';
import { CHUNK_BYTES } from './source.js';

/** Chunks of bytes that can be looked into before they are read. A chunk is valid until the next is asked for. */
export class ByteStream implements AsyncIterable<Uint8Array> {
  private ahead = new Uint8Array(0);

  constructor(private readonly chunks: AsyncGenerator<Uint8Array>) {}

  /** The next `count` bytes, or fewer at the end, left in the stream. */
  async peek(count: number): Promise<Uint8Array<ArrayBuffer>> {
    let buffer = this.ahead;
    let length = buffer.length;
    while (length < count) {
      const { done, value } = await this.chunks.next();
      if (done) break;
      buffer = withRoom(buffer, length + value.length);
      buffer.set(value, length);
      length += value.length;
    }
    this.ahead = buffer.subarray(0, length);
    return this.ahead.subarray(0, count);
  }

  /** Drops bytes that have been peeked at. */
  skip(count: number): void {
    this.ahead = this.ahead.subarray(count);
  }

  async skipLines(count: number): Promise<void> {
    let previous = 0;
    for (let left = count; left > 0; ) {
      const bytes = await this.peek(CHUNK_BYTES);
      if (bytes.length === 0) return;
      let at = 0;
      for (; at < bytes.length && left > 0; previous = bytes[at++]) if (breaksLine(bytes[at], previous)) left--;
      this.skip(at);
    }
    if (previous === Byte.CR && (await this.peek(1))[0] === Byte.LF) this.skip(1);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    const { ahead } = this;
    this.ahead = new Uint8Array(0);
    for (let at = 0; at < ahead.length; at += CHUNK_BYTES) yield ahead.subarray(at, at + CHUNK_BYTES);
    yield* this.chunks;
  }

  /** Lets go of the source, whether or not it was read to the end. */
  async close(): Promise<void> {
    await this.chunks.return(undefined);
  }
}
