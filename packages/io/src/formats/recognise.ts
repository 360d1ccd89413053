import { startsWith } from '../bytes/buffers.js';
import type { ByteStream } from '../bytes/byte-stream.js';
import { markedEncoding, utf8 } from '../bytes/encoding.js';
import { invalidFile } from '../errors.js';
import type { Format, ReadOptions } from '../options.js';

const SIGNATURES = { xlsx: 'PK\x03\x04', parquet: 'PAR1\x15' };
const UNPACK = 'Unpack it first; of packed files, only gzip is read.';
const EXPORT = 'Export the table as CSV.';
const REFUSED = [
  [
    '\xd0\xcf\x11\xe0',
    'an old Excel workbook (.xls), or one with a password. Save it as .xlsx with no password, or as CSV.',
  ],
  ['\xff\xfe\0\0', 'in UTF-32. Save it as UTF-8.'],
  ['\0\0\xfe\xff', 'in UTF-32. Save it as UTF-8.'],
  ['%PDF-', `a PDF document. ${EXPORT}`],
  ['SQLite format 3\0', `an SQLite database. ${EXPORT}`],
  ['ARROW1\0', 'in the Arrow (Feather) format. Save it as Parquet or CSV.'],
  ['BZh91AY', `packed with bzip2. ${UNPACK}`],
  ['\xfd7zXZ', `packed with xz. ${UNPACK}`],
  ['\x28\xb5\x2f\xfd', `packed with Zstandard. ${UNPACK}`],
  ['7z\xbc\xaf', `a 7-Zip archive. ${UNPACK}`],
  ['\x1f\x8b', 'gzipped twice. Unpack it first.'],
  ['version https://git-lfs', 'a Git LFS pointer. Fetch the data with "git lfs pull".'],
];
const TAR_SIGNATURE_AT = 257;

const JSON_PREAMBLE = /^(\s|(\/\/|```).*|\/\*[\s\S]*?\*\/)*/;
const JSON_START = /^(\[\s*([[{"\]/]|(-?[\d.]+|null|true|false)\s*[,\]]|$)|\{\s*(["'}/]|\w+\s*:|$))/;
const MARKUP_START = /^\s*<(!doctype|\?xml|html|table)\b/i;
const ARFF_START = /^@relation[ \t][\s\S]*^@attribute[ \t]/im;
const LIBSVM_LINE = /^[-+]?\d[\d.,e+-]*(\s+(\d+|qid):[-+]?[\d.][\d.e+-]*)*$/i;

/** The format of a file that is not text, or `undefined` for one that may be. */
export async function binaryFormat(
  bytes: ByteStream,
  { format, encoding }: ReadOptions,
): Promise<'xlsx' | 'parquet' | undefined> {
  const head = await bytes.peek(4096);
  if (head.length === 0) throw invalidFile('The file is empty.');
  for (const [signature, what] of REFUSED) if (startsWith(head, signature)) throw invalidFile(`The file is ${what}`);
  if (startsWith(head.subarray(TAR_SIGNATURE_AT), 'ustar') && head[TAR_SIGNATURE_AT - 1] === 0) {
    throw invalidFile(`The file is a tar archive. ${UNPACK}`);
  }
  if (format === 'xlsx' || format === 'parquet') {
    if (startsWith(head, SIGNATURES[format].slice(0, 4))) return format;
    throw invalidFile(`The file is not in the ${format} format. Leave out \`format\` to have it recognised.`);
  }
  const found = (['xlsx', 'parquet'] as const).find((name) => startsWith(head, SIGNATURES[name]));
  if (found && format) throw invalidFile(`The file looks like ${found}, but \`format\` says ${format}.`);
  if (!found && !encoding && !markedEncoding(head) && isBinary(head)) {
    throw invalidFile(
      'The file is not text in UTF-8, an xlsx workbook or Parquet. For UTF-16, set `encoding` utf-16le.',
    );
  }
  return found;
}

export async function textFormat(text: ByteStream, { format, delimiter, skipRows }: ReadOptions): Promise<Format> {
  if (format) return format;
  if (delimiter !== undefined) return 'csv';
  const bytes = await text.peek(4096);
  const head = utf8.decode(bytes);
  if (MARKUP_START.test(head)) throw invalidFile(`The file is a web page or XML. ${EXPORT}`);
  // Its comments can run to pages.
  if (ARFF_START.test(head[0] === '%' ? utf8.decode(await text.peek(2 ** 16)) : head))
    throw invalidFile(`The file is in Weka's ARFF format. ${EXPORT}`);
  if (JSON_START.test(head.replace(JSON_PREAMBLE, ''))) return 'json';
  return isLibsvm(head, bytes.length === 4096, skipRows) ? 'libsvm' : 'csv';
}

/** Text has few control characters beyond tabs, line ends, colour codes and the zeros that pad fixed-width fields, after the first. */
function isBinary(bytes: Uint8Array): boolean {
  const controls = bytes.filter((byte) => (byte > 0 && byte < 0x09) || (byte > 0x0d && byte < 0x1a)).length;
  return controls > 1 + bytes.length / 50 || bytes.subarray(0, 2).includes(0);
}

function isLibsvm(head: string, isCut: boolean, skipRows = 0): boolean {
  const whole = isCut ? head.slice(0, Math.max(head.lastIndexOf(' '), 0)) : head;
  const lines = whole
    .split(/\r\n?|\n/)
    .slice(skipRows)
    .map((line) => line.replace(/#.*/, '').trim())
    .filter(Boolean)
    .slice(0, 3);
  return lines.some((line) => line.includes(':')) && lines.every((line) => LIBSVM_LINE.test(line));
}
