import { invalidFile } from '../errors.js';
import { startsWith } from './buffers.js';
import { ByteStream } from './byte-stream.js';

const MARKS = { 'utf-8': '\xef\xbb\xbf', 'utf-16le': '\xff\xfe', 'utf-16be': '\xfe\xff' };
const ADVICE = 'Save it as UTF-8, or name the encoding that it was saved in, as in `encoding` windows-1252.';
const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** For a look at the start of a file, which may end in the middle of a character. */
export const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Bytes as text. Those that do not fit are an error that ends with `advice`. */
export function decode(bytes?: Uint8Array, advice = ADVICE, decoder = strictUtf8, stream = false): string {
  try {
    return decoder.decode(bytes, { stream });
  } catch {
    throw invalidFile(`The file is not valid ${decoder.encoding.toUpperCase()}. ${advice}`);
  }
}

/** The encoding that a byte-order mark names. */
export function markedEncoding(head: Uint8Array): string | undefined {
  return Object.entries(MARKS).find(([, mark]) => startsWith(head, mark))?.[0];
}

/** The parsers split UTF-8 and {@link decode} each distinct cell once. Decoding it all here would cost a tenth more. */
export async function toUtf8(bytes: ByteStream, encoding = 'utf-8', advice = ADVICE): Promise<ByteStream> {
  const marked = markedEncoding(await bytes.peek(3));
  if (marked === 'utf-8') bytes.skip(MARKS[marked].length);
  const decoder = new TextDecoder(marked ?? encoding, { fatal: true });
  async function* transcode(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) yield new TextEncoder().encode(decode(chunk, advice, decoder, true));
    decode(undefined, advice, decoder);
  }
  return decoder.encoding === 'utf-8' ? bytes : new ByteStream(transcode());
}
