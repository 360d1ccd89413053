import { damagedFile } from '../errors.js';
import { startsWith } from './buffers.js';
import { ByteStream } from './byte-stream.js';
import { chunksOf } from './source.js';

/** The content of a gzip stream. Any other stream is returned as it is. */
export async function unpacked(bytes: ByteStream): Promise<ByteStream> {
  return startsWith(await bytes.peek(2), '\x1f\x8b') ? new ByteStream(gunzip(bytes)) : bytes;
}

async function* gunzip(packed: ByteStream): AsyncGenerator<Uint8Array> {
  const chunks = packed[Symbol.asyncIterator]();
  let sourceFailure: unknown;
  const source = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await chunks.next().catch((error) => {
        sourceFailure = error;
        throw error;
      });
      if (done) controller.close();
      else controller.enqueue(value.slice());
    },
  });
  try {
    yield* chunksOf(source.pipeThrough(new DecompressionStream('gzip')));
  } catch (error) {
    throw sourceFailure ?? damagedFile('gzip file', error);
  }
}
