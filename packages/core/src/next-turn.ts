/** Resolves once waiting promises and events have had their turn. A timer would cost a millisecond or more in Node. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => (typeof setImmediate === 'function' ? setImmediate : setTimeout)(() => resolve()));
}
