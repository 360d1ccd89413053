import { checkValue } from '@theoremkit/core/internal/options';
import { formatCount } from '@theoremkit/core/internal/text';
import { drawChart, type Series } from '../plot/chart.js';
import { PALETTE } from '../plot/colours.js';

/** How one model's error falls as it gets more rows. `error` is a mean square, as a share of the variance. */
export interface LearningCurve {
  name: string;
  forecast: readonly { rows: number; error: number }[];
  measured: readonly { rows: number; error: number }[];
}

/** Forecasts as lines and measurements as dots, on logarithmic axes. */
export function learningCurvesToSvg(curves: readonly LearningCurve[]): string {
  checkValue('curves', curves, {
    expected: 'an array of { name, forecast, measured }',
    accepts: (value) =>
      Array.isArray(value) && value.every((one) => Array.isArray(one?.forecast) && Array.isArray(one.measured)),
  });
  const series = curves.flatMap(({ name, forecast, measured }, i): Series[] => {
    const colour = PALETTE[i % PALETTE.length];
    const [line, dots] = [forecast, measured].map((points) => points.map(({ rows, error }) => ({ x: rows, y: error })));
    return [
      { kind: 'line', points: line, colour, name },
      { kind: 'dots', points: dots, colour },
    ];
  });
  return String(
    drawChart({
      description: 'Error against the number of rows, forecast and measured',
      x: { label: 'Rows (lines are forecasts, and dots are measured)', log: true, format: formatCount },
      y: { label: 'Squared error, as a share of the variance', log: true },
      series,
      height: 380,
    }),
  );
}
