import { TheoremkitError } from './errors.js';
import { isRecord } from './options.js';
import { quote } from './text.js';

/** The two fields that open everything theoremkit stores. */
export interface Envelope<Format extends string = string> {
  readonly format: Format;
  readonly version: number;
}

/**
 * The fields of a stored object, given as JSON text or already parsed.
 * @throws TheoremkitError unless it has the format of `newest`, in that version or an earlier one.
 */
export function openStored(stored: unknown, newest: Envelope): Envelope & Record<string, unknown> {
  const fields = parseStored(stored);
  const { format, version } = fields;
  if (format !== newest.format) {
    throw new TheoremkitError('INVALID_FORMAT', `Expected the format ${quote(newest.format)}, found ${quote(format)}.`);
  }
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) {
    throw damaged('version', 'a whole number of at least 1', version);
  }
  if (version > newest.version) {
    throw new TheoremkitError(
      'NEWER_VERSION',
      `This is version ${version} of ${format}, and this theoremkit reads up to version ${newest.version}. Upgrade theoremkit.`,
    );
  }
  return { ...fields, format, version };
}

/** The fields of a stored object of any format. */
export function parseStored(stored: unknown): { format: string } & Record<string, unknown> {
  let fields = stored;
  if (typeof stored === 'string') {
    try {
      fields = JSON.parse(stored.replace(/^\uFEFF/, ''));
    } catch (cause) {
      throw new TheoremkitError('INVALID_FORMAT', 'This was not saved by theoremkit: it is not valid JSON.', { cause });
    }
  }
  if (!isRecord(fields) || typeof fields.format !== 'string') {
    throw new TheoremkitError('INVALID_FORMAT', 'This was not saved by theoremkit: it has no "format" field.');
  }
  return { ...fields, format: fields.format };
}

/** The error for a stored field, such as `root.counts`, that does not hold what it should. */
export function damaged(path: string, expected: string, found?: unknown): TheoremkitError {
  const instead = found === undefined ? '' : `, found ${quote(found)}`;
  return new TheoremkitError('INVALID_FORMAT', `The stored data is damaged: ${path} must be ${expected}${instead}.`);
}
