import type { ReadOptions } from './options.js';

/** What every stage of reading one file shares. */
export interface ReadContext {
  readonly options: ReadOptions;
  readonly warnings: string[];
  /** The size of the source, if it is known ahead. */
  readonly byteCount?: number;
}
