import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

export interface Moment {
  readonly time: number;
  readonly bytes: number;
  readonly loss: number;
}

const [WIDTH, HEIGHT, KEY_HEIGHT] = [460, 300, 28];
const COLOURS = ['#d55e00', '#e69f00', '#0072b2', '#566070'];

/** Writes out/NAME.svg, with each method's loss against time and against bytes. */
export async function plotLosses(
  name: string,
  curves: Readonly<Record<string, readonly Moment[]>>,
  timeLabel: string,
): Promise<void> {
  // Both are installed in bench/ alone, where the repository's type check does not look.
  const { plot, line } = await import('@observablehq/plot' as string);
  const { document } = createRequire(import.meta.url)('linkedom').parseHTML('<html></html>');
  const methods = Object.keys(curves);
  const points = methods.flatMap((method) => curves[method].map((one) => ({ ...one, method, kB: one.bytes / 1000 })));
  const panels = Object.entries({ time: timeLabel, kB: 'kB of values sent by and to the workers' }).map(
    ([x, label], i) => {
      const picture = plot({
        document,
        width: WIDTH,
        height: HEIGHT,
        style: { fontSize: '12px' },
        marginTop: 28,
        marginBottom: 40,
        marginLeft: 48,
        grid: true,
        color: { domain: methods, range: COLOURS },
        x: { label, ticks: 6 },
        y: { label: 'training loss of the mean model', nice: true, ticks: 6 },
        marks: [line(points, { x, y: 'loss', stroke: 'method', strokeWidth: 2 })],
      });
      return `<g transform="translate(${i * WIDTH} ${KEY_HEIGHT})">${picture.outerHTML}</g>`;
    },
  );
  const key = methods.map(
    (method, i) => `<text x="${10 + 120 * i}" y="18"><tspan fill="${COLOURS[i]}">●</tspan> ${method}</text>`,
  );
  const size = `width="${2 * WIDTH}" height="${HEIGHT + KEY_HEIGHT}"`;
  const head = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="system-ui, sans-serif" font-size="14" color="#1c2430">`;
  mkdirSync('out', { recursive: true });
  writeFileSync(`out/${name}.svg`, `${head}<rect ${size} fill="#fff"/>${key.join('')}${panels.join('')}</svg>\n`);
}
