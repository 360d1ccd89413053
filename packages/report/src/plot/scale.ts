export interface Axis {
  readonly label: string;
  /** Values that the axis must reach, besides those drawn. */
  readonly include?: readonly number[];
  /** Only for positive values. */
  readonly log?: boolean;
  readonly format?: (value: number) => string;
}

export interface Scale {
  position(value: number): number;
  readonly ticks: readonly { readonly at: number; readonly text: string }[];
}

/** Maps `values` to the pixels from `start` to `end`, with about `tickCount` round ticks that enclose them. */
export function createScale(
  axis: Axis,
  values: readonly number[],
  start: number,
  end: number,
  tickCount: number,
): Scale {
  const { include = [], log = false, format = shortNumber } = axis;
  const warp = log ? Math.log10 : (value: number): number => value;
  const warped = [...values, ...include].map((value) => warp(value)).filter(Number.isFinite);
  const least = warped.length > 0 ? warped.reduce((a, b) => Math.min(a, b)) : 0;
  const most = warped.reduce((a, b) => Math.max(a, b), least);
  const span = most - least > 1e-9 * Math.abs(most) ? most - least : Math.abs(most) || 1;
  const step = Math.max(roundStep(span / tickCount), log ? 1 : 0);
  const first = Math.floor(least / step + 1e-9);
  const steps = Math.max(1, Math.ceil(most / step - 1e-9) - first);
  const place = (value: number): number => start + ((value / step - first) / steps) * (end - start);
  const ticks = Array.from({ length: steps + 1 }, (_, i) => {
    const value = (first + i) * step;
    return { at: place(value), text: format(Number((log ? 10 ** value : value).toPrecision(12))) };
  });
  return { position: (value) => place(warp(value)), ticks };
}

/** The least of 1, 2 or 5 times a power of ten that is at least `rough`. */
function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough * (1 - 1e-9)) ?? 10);
}

function shortNumber(value: number): string {
  const size = Math.abs(value);
  return size >= 1e6 || (size > 0 && size < 1e-4) ? value.toExponential() : String(value);
}

/** For an axis of shares. */
export function percentTick(share: number): string {
  return `${Number((100 * share).toPrecision(10))}%`;
}
