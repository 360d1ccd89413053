/** A range of numbers, with both ends in it. */
export type Interval = readonly [low: number, high: number];
