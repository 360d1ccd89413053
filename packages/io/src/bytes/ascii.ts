/** An enum, because the bundler inlines its members: it turns constants into variables, which slow the hot loops. */
export enum Byte {
  Tab = 0x09,
  LF = 0x0a,
  CR = 0x0d,
  Space = 0x20,
  Quote = 0x22,
  Hash = 0x23,
  Star = 0x2a,
  Plus = 0x2b,
  Comma = 0x2c,
  Minus = 0x2d,
  Point = 0x2e,
  Slash = 0x2f,
  Zero = 0x30,
  Nine = 0x39,
  Colon = 0x3a,
  UpperE = 0x45,
  OpenBracket = 0x5b,
  Backslash = 0x5c,
  CloseBracket = 0x5d,
  Backtick = 0x60,
  LowerE = 0x65,
  OpenBrace = 0x7b,
  CloseBrace = 0x7d,
}

/** Counts CR, LF and CRLF once each, with no need to look ahead into the next chunk. */
export function breaksLine(byte: number, previous: number): boolean {
  return byte === Byte.CR || (byte === Byte.LF && previous !== Byte.CR);
}
