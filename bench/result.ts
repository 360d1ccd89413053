/** One comparison. A `ratio` above 1 is in our favour. */
export interface Result {
  readonly case: string;
  readonly peer: string;
  readonly ratio: number;
  /** The least ratio that we aim for, or `null` where the figure is only reported. */
  readonly target: number | null;
  readonly met: boolean | null;
  /** The measurements behind the ratio. */
  readonly detail: string;
}

/** A suite is a module in suites/ whose default export maps the names of its parts to these. */
export type Part = () => AsyncGenerator<Result>;

export function result(fields: Omit<Result, 'met'>): Result {
  return { ...fields, met: fields.target === null ? null : fields.ratio >= fields.target };
}

export function formatMs(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toPrecision(3)} s` : `${ms.toPrecision(3)} ms`;
}
