import { strFromU8, unzipSync, ZipPassThrough } from 'fflate';
import { invalidFile } from '../../errors.js';
import { checkByteCount, MAX_PIECE_BYTES, overLimit } from '../../limits.js';

const NEEDED_PART =
  /^(xl\/(?!drawings|charts|pivot|theme|calcChain|externalLinks).*|(worksheets\/|_rels\/)?\w[\w.]*)\.(xml|rels)$/;
/** The layout of an entry in the directory at the end of a zip archive. */
const ENTRY = { signature: 0x02014b50, checksumAt: 16, nameLengthAt: 28, nameAt: 46 };

/** The parts of a workbook that bear on its cells, by path. Those at the archive's root are moved to the usual folder. */
export function unpackParts(zip: Uint8Array): Record<string, Uint8Array> {
  let total = 0;
  // A first pass reads only the sizes, so that a refusal costs no unpacking.
  unzipSync(zip, {
    filter: ({ name, originalSize }) => {
      if (!NEEDED_PART.test(name)) return false;
      total += originalSize;
      checkByteCount(total);
      if (originalSize <= MAX_PIECE_BYTES) return false;
      throw overLimit('A sheet unpacks to more than 500 MiB, which is the limit. Save it as CSV.');
    },
  });
  const parts = unzipSync(zip, { filter: ({ name }) => NEEDED_PART.test(name) });
  if (!parts['xl/workbook.xml'] && !parts['workbook.xml']) {
    throw invalidFile(
      'The file is a zip archive but not an xlsx workbook. Unpack it, or save the sheet as .xlsx or CSV.',
    );
  }
  verifyChecksums(zip, parts);
  if (parts['xl/workbook.xml']) return parts;
  return Object.fromEntries(Object.entries(parts).map(([path, part]) => [path.replace(/^(xl\/)?/, 'xl/'), part]));
}

/** Unzipping leaves these unchecked, and a flipped bit would change a number unnoticed. */
function verifyChecksums(zip: Uint8Array, parts: Record<string, Uint8Array>): void {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const unchecked = new Set(Object.keys(parts));
  for (let at = zip.length - ENTRY.nameAt; at >= 0 && unchecked.size > 0; at--) {
    if (view.getUint32(at, true) !== ENTRY.signature) continue;
    const nameAt = at + ENTRY.nameAt;
    const path = strFromU8(zip.subarray(nameAt, nameAt + view.getUint16(at + ENTRY.nameLengthAt, true)));
    if (unchecked.delete(path) && checksum(parts[path]) !== view.getInt32(at + ENTRY.checksumAt, true)) {
      throw new Error(`${path} does not match its checksum`);
    }
  }
}

function checksum(bytes: Uint8Array): number {
  const entry = new ZipPassThrough('');
  entry.ondata = () => undefined;
  entry.push(bytes, true);
  return entry.crc | 0;
}
