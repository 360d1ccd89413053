type NumberArray = Uint8Array | Int32Array | Uint32Array | Float64Array;

/** `array` itself if it holds `length` entries, and otherwise a copy at least twice as long. */
export function withRoom<Kind extends NumberArray>(array: Kind, length: number): Kind {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => Kind)(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
}

/** Whether `bytes` opens with `signature`, in which each character stands for one byte. */
export function startsWith(bytes: Uint8Array, signature: string): boolean {
  return [...signature].every((character, i) => bytes[i] === character.charCodeAt(0));
}
