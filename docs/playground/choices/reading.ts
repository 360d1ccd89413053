import type { ReadOptions } from '@theoremkit/io';

/** The controls for reading a file. Empty text leaves the choice to the reader. */
export interface Reading {
  sheet: string;
  delimiter: string;
  decimal: '' | '.' | ',';
  dateOrder: '' | 'dmy' | 'mdy' | 'ymd';
  encoding: string;
  skipRows: number | '';
  missing: string;
  header: boolean;
  exactText: boolean;
}

export const RECOGNISE_ALL: Readonly<Reading> = {
  sheet: '',
  delimiter: '',
  decimal: '',
  dateOrder: '',
  encoding: '',
  skipRows: '',
  missing: '',
  header: true,
  exactText: false,
};

export type ReadSettings = Pick<ReadOptions, keyof Reading>;

export function readOptionsOf(reading: Reading): ReadSettings {
  const missing = reading.missing.split(',').flatMap((word) => word.trim() || []);
  return {
    sheet: reading.sheet.trim() || undefined,
    delimiter: reading.delimiter || undefined,
    decimal: reading.decimal || undefined,
    dateOrder: reading.dateOrder || undefined,
    encoding: reading.encoding.trim() || undefined,
    skipRows: reading.skipRows === '' ? undefined : reading.skipRows,
    missing: missing.length > 0 ? missing : undefined,
    header: reading.header ? undefined : false,
    exactText: reading.exactText || undefined,
  };
}
