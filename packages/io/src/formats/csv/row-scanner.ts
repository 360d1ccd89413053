// A streaming CSV tokeniser (RFC 4180). O(bytes). It is our own because making a string for each cell was the largest
// cost of reading; its tests compare it with Papa Parse.

import { formatCount } from '@theoremkit/core/internal/text';
import { Byte, breaksLine } from '../../bytes/ascii.js';
import { withRoom } from '../../bytes/buffers.js';
import { decode } from '../../bytes/encoding.js';
import { invalidFile } from '../../errors.js';
import { cellTooLong, MAX_CELL_BYTES, MAX_COLUMNS, overLimit } from '../../limits.js';

/** Fixed-width exports pad with zero bytes, and DOS ends a file with Ctrl-Z. */
const PADDING = [Byte.Space, Byte.Tab, 0x00, 0x1a];

/** In place of the position of a closing quote. */
enum Quote {
  Unfinished = -1,
  None = -2,
}

/**
 * Splits delimited text into rows of byte ranges, so that no string is made for a cell. It reads RFC 4180,
 * and also mixed line ends, padding around fields, and quotes inside unquoted text.
 * The delimiter `' '` stands for runs of spaces and tabs.
 */
export class RowScanner {
  /** The current row: field `i` of `count` is `bytes` from `starts[i]` up to `ends[i]`. */
  bytes = new Uint8Array(1);
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  count = 0;
  line = 0;
  hasQuotes = false;

  private position = 0;
  private length = 0;
  private ended = false;
  /** An unfinished row is tried again only once it has doubled, which keeps the time linear. */
  private retryAt = 0;
  private breaksInQuotes = 0;
  private hasDoubledQuotes = false;
  private readonly delimiter: number;
  private readonly isPadding = new Uint8Array(256);
  private readonly endsField = new Uint8Array(256);

  constructor(
    delimiter: string,
    private nextLine = 1,
    private readonly maxColumns = MAX_COLUMNS,
  ) {
    this.starts = new Int32Array(maxColumns + 1);
    this.ends = new Int32Array(maxColumns + 1);
    this.delimiter = delimiter.charCodeAt(0);
    for (const byte of PADDING) this.isPadding[byte] = Number(byte !== this.delimiter || byte === Byte.Space);
    for (const byte of [Byte.CR, Byte.LF, this.delimiter]) this.endsField[byte] = 1;
    if (this.delimiter === Byte.Space) this.endsField[Byte.Tab] = 1;
  }

  /** Calls `onRow` for each row of `chunks`, with this scanner set to it. */
  async scan(chunks: AsyncIterable<Uint8Array>, onRow: () => void): Promise<void> {
    for await (const chunk of chunks) {
      this.push(chunk);
      while (this.next()) onRow();
    }
    this.end();
    while (this.next()) onRow();
  }

  push(chunk: Uint8Array): void {
    if (this.position > 0) this.bytes.copyWithin(0, this.position, this.length);
    const kept = this.length - this.position;
    this.position = 0;
    this.length = kept + chunk.length;
    this.bytes = withRoom(this.bytes, this.length + 1);
    this.bytes.set(chunk, kept);
    // A line end past the data stops every loop, so none has to check the length.
    this.bytes[this.length] = Byte.LF;
  }

  end(): void {
    this.ended = true;
    this.retryAt = 0;
  }

  /** Moves to the next row, if the whole of it has arrived. */
  next(): boolean {
    const { bytes, starts, ends, isPadding, endsField, length } = this;
    if (length - this.position <= this.retryAt) return false;
    const byRuns = this.delimiter === Byte.Space;
    let at = this.position;
    let count = 0;
    this.breaksInQuotes = 0;
    this.hasQuotes = false;
    this.hasDoubledQuotes = false;

    for (;;) {
      let byte = bytes[at];
      while (isPadding[byte] === 1) byte = bytes[++at];
      if (byRuns && count > 0 && (byte === Byte.LF || byte === Byte.CR)) break;
      let start = at;
      let end = byte === Byte.Quote ? this.closingQuote(at) : Quote.None;
      if (end === Quote.Unfinished) return this.awaitMore();
      if (end === Quote.None) {
        while (endsField[byte] === 0) byte = bytes[++at];
        end = at;
        while (end > start && isPadding[bytes[end - 1]] === 1) end--;
      } else {
        start++;
        at = end + 1;
        byte = bytes[at];
        while (endsField[byte] === 0) byte = bytes[++at];
      }
      if (end - start > MAX_CELL_BYTES) throw cellTooLong(`line ${this.nextLine}`);
      // One field over the limit may be a trailing delimiter.
      if (count > this.maxColumns) throw this.tooManyFields();
      starts[count] = start;
      ends[count++] = end;
      if (byte === Byte.LF || byte === Byte.CR) break;
      at++;
    }

    // A CR at the end of the data may be the first half of a CRLF.
    if (!this.ended && at + (bytes[at] === Byte.CR ? 1 : 0) >= length) return this.awaitMore();
    this.position = Math.min(length, at + (bytes[at] === Byte.CR && bytes[at + 1] === Byte.LF ? 2 : 1));
    this.count = count;
    this.line = this.nextLine;
    this.nextLine += 1 + this.breaksInQuotes;
    this.retryAt = 0;
    if (this.hasDoubledQuotes) this.undoubleQuotes();
    return true;
  }

  /** How many fields there are up to the last that is not empty. */
  usedCount(): number {
    let count = this.count;
    while (count > 0 && this.starts[count - 1] === this.ends[count - 1]) count--;
    return count;
  }

  texts(): string[] {
    return Array.from({ length: this.count }, (_, i) => decode(this.bytes.subarray(this.starts[i], this.ends[i])));
  }

  private awaitMore(): false {
    this.retryAt = 2 * (this.length - this.position);
    return false;
  }

  private closingQuote(open: number): number {
    const { bytes, length, isPadding, endsField } = this;
    let close = open + 1;
    let breaks = 0;
    for (; close < length; close++) {
      const byte = bytes[close];
      if (byte > Byte.Quote) continue;
      if (byte === Byte.Quote) {
        if (bytes[close + 1] !== Byte.Quote) break;
        this.hasDoubledQuotes = true;
        close++;
      } else if (breaksLine(byte, bytes[close - 1])) breaks++;
    }
    const line = this.nextLine + this.breaksInQuotes;
    // Doubled quotes take two bytes each, but the cell is measured as it is written.
    if (close - open - 1 > MAX_CELL_BYTES) throw cellTooLong(`line ${line}`, ' Is its closing quote missing?');
    if (close >= length) {
      if (this.ended) throw invalidFile(`A quote opens on line ${line} and never closes.`);
      return Quote.Unfinished;
    }

    let after = close + 1;
    while (isPadding[bytes[after]] === 1 && endsField[bytes[after]] === 0) after++;
    if (endsField[bytes[after]] === 1) {
      this.breaksInQuotes += breaks;
      this.hasQuotes = true;
      return close;
    }
    // Text such as `"Jaws" and sequels` only happens to begin with a quote.
    const spansFields = bytes.subarray(open, close).some((byte) => endsField[byte] === 1);
    if (!spansFields && bytes[close - 1] !== Byte.Backslash) return Quote.None;
    throw invalidFile(
      `The quoted cell that opens on line ${line} has text after its closing quote. Inside a cell, write a quote as "".`,
    );
  }

  private undoubleQuotes(): void {
    const { bytes, starts, ends } = this;
    for (let field = 0; field < this.count; field++) {
      if (bytes[starts[field] - 1] !== Byte.Quote) continue;
      let to = starts[field];
      for (let from = to; from < ends[field]; from += bytes[from] === Byte.Quote ? 2 : 1) bytes[to++] = bytes[from];
      ends[field] = to;
    }
  }

  private tooManyFields(): Error {
    return overLimit(
      `Line ${this.nextLine} has more than ${formatCount(this.maxColumns)} columns, which is the limit.`,
    );
  }
}
