import type { ReadContext } from '../context.js';
import { invalidFile } from '../errors.js';
import { startsWith } from './buffers.js';
import { ByteStream } from './byte-stream.js';

const REPLACEMENT = '\ufffd';
const UTF8_MARK = '\xef\xbb\xbf';

/**
 * Decodes UTF-8, and falls back on Windows-1252 one cell at a time. So the choice needs no look ahead,
 * and a file that was pieced together from both comes out right.
 */
export class CellDecoder {
  /** The first text that was not UTF-8. */
  firstGuess: string | undefined;
  private readonly utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
  private windows: InstanceType<typeof TextDecoder> | undefined;

  decode(bytes: Uint8Array): string {
    const text = this.utf8.decode(bytes);
    // A replacement character that the file really holds takes as many bytes when encoded again.
    if (!text.includes(REPLACEMENT) || new TextEncoder().encode(text).length === bytes.length) return text;
    this.windows ??= new TextDecoder('windows-1252');
    // Without `stream`, Node 20 decodes Latin-1 instead, which loses € and curly quotes.
    const guess = this.windows.decode(bytes, { stream: true });
    this.firstGuess ??= guess;
    return guess;
  }
}

/** Text without its byte-order mark, in UTF-8 unless it is left to {@link CellDecoder}. */
export async function toUtf8(bytes: ByteStream, { options, warnings }: ReadContext): Promise<ByteStream> {
  const head = await bytes.peek(512);
  if (startsWith(head, '\xff\xfe\0\0') || startsWith(head, '\0\0\xfe\xff')) {
    throw invalidFile('The file is in UTF-32, which cannot be read. Save it as UTF-8.');
  }
  if (startsWith(head, UTF8_MARK)) {
    bytes.skip(UTF8_MARK.length);
    return bytes;
  }
  const encoding = markedUtf16(head) ?? options.encoding ?? unmarkedUtf16(head);
  return encoding ? new ByteStream(transcode(bytes, encoding, warnings)) : bytes;
}

function markedUtf16(head: Uint8Array): string | undefined {
  if (startsWith(head, '\xff\xfe')) return 'utf-16le';
  return startsWith(head, '\xfe\xff') ? 'utf-16be' : undefined;
}

/** In UTF-16, every other byte of digits, delimiters and Latin letters is zero. */
function unmarkedUtf16(head: Uint8Array): string | undefined {
  const [even, odd] = [0, 1].map((parity) => head.filter((byte, i) => byte === 0 && i % 2 === parity).length);
  if (Math.max(even, odd) <= Math.max(head.length / 8, 8 * Math.min(even, odd))) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

async function* transcode(bytes: ByteStream, encoding: string, warnings: string[]): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  const encoder = new TextEncoder();
  let line = 1;
  let warned = false;
  const encode = (text: string): Uint8Array => {
    if (!warned) {
      const bad = text.indexOf(REPLACEMENT);
      line += (bad < 0 ? text : text.slice(0, bad)).split('\n').length - 1;
      warned = bad >= 0;
      if (warned)
        warnings.push(`Line ${line} is not valid ${encoding}, and shows ${REPLACEMENT} instead. Check \`encoding\`.`);
    }
    return encoder.encode(text);
  };
  for await (const chunk of bytes) yield encode(decoder.decode(chunk, { stream: true }));
  yield encode(decoder.decode());
}
