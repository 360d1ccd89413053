import { invalidFile } from '../errors.js';
import { startsWith } from './buffers.js';
import { ByteStream } from './byte-stream.js';

const MARKS = { 'utf-8': '\xef\xbb\xbf', 'utf-16le': '\xff\xfe', 'utf-16be': '\xfe\xff' };

/** For pieces of what {@link toUtf8} returns. */
export const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** The encoding that a byte-order mark names. */
export function markedEncoding(head: Uint8Array): string | undefined {
  return Object.entries(MARKS).find(([, mark]) => startsWith(head, mark))?.[0];
}

/** Text as valid UTF-8, without its byte-order mark. Bytes that do not fit are an error that ends with `advice`. */
export async function toUtf8(bytes: ByteStream, encoding: string | undefined, advice: string): Promise<ByteStream> {
  const marked = markedEncoding(await bytes.peek(3));
  if (marked === 'utf-8') bytes.skip(MARKS[marked].length);
  const why = marked ? 'Its byte-order mark says that it is, so save the file again.' : advice;
  return new ByteStream(decode(bytes, marked ?? encoding ?? 'utf-8', why));
}

async function* decode(bytes: ByteStream, encoding: string, advice: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  const next = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      // The decoder does not say where. A chunk may begin in the middle of a character, which is no fault.
      const [before] = new TextDecoder(encoding).decode(chunk).split(/(?<=[^\ufffd])\ufffd/, 1);
      throw invalidFile(`Line ${line + countBreaks(before)} is not valid ${decoder.encoding.toUpperCase()}. ${advice}`);
    }
  };
  for await (const chunk of bytes) {
    const text = next(chunk);
    line += countBreaks(text);
    yield decoder.encoding === 'utf-8' ? chunk : new TextEncoder().encode(text);
  }
  next();
}

function countBreaks(text: string): number {
  const end = text.includes('\n') ? '\n' : '\r';
  let count = 0;
  for (let at = text.indexOf(end); at >= 0; at = text.indexOf(end, at + 1)) count++;
  return count;
}
