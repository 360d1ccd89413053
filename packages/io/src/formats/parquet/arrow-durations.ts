import type { FileMetaData } from 'hyparquet';

/** Positions in Arrow's Message.fbs and Schema.fbs. */
const SLOT = { header: 2, fields: 1, name: 0, typeCode: 2, type: 3, unit: 0 };
const DURATION = 18;
/** The unit that a duration has when it states none. */
const MILLISECONDS = 1;

/**
 * The ticks per second of each column of durations. Parquet has no such type, so pandas and Polars store bare
 * integers, and the unit only in an Arrow schema, which is a FlatBuffer in the file's footer.
 */
export function durationUnits({ key_value_metadata: pairs }: FileMetaData): Map<string, number> {
  const units = new Map<string, number>();
  const stored = pairs?.find(({ key }) => key === 'ARROW:schema')?.value;
  if (!stored) return units;
  const bytes = Uint8Array.from(atob(stored), (character) => character.charCodeAt(0));
  const view = new DataView(bytes.buffer);
  const follow = (at: number): number => at + view.getUint32(at, true);
  /** Where a table has this field, or 0 if it leaves it out. */
  const find = (table: number, slot: number): number => {
    const layout = table - view.getInt32(table, true);
    const offset = 4 + 2 * slot < view.getUint16(layout, true) ? view.getUint16(layout + 4 + 2 * slot, true) : 0;
    return offset && table + offset;
  };

  // The message follows its length, which newer writers put behind a marker.
  const message = follow(view.getInt32(0) === -1 ? 8 : 4);
  const fields = follow(find(follow(find(message, SLOT.header)), SLOT.fields));
  for (let i = 1; i <= view.getUint32(fields, true); i++) {
    const field = follow(fields + 4 * i);
    if (bytes[find(field, SLOT.typeCode)] !== DURATION) continue;
    const [name, unit] = [follow(find(field, SLOT.name)), find(follow(find(field, SLOT.type)), SLOT.unit)];
    const text = new TextDecoder().decode(bytes.subarray(name + 4, follow(name) + 4));
    units.set(text, 1000 ** (unit ? bytes[unit] : MILLISECONDS));
  }
  return units;
}
