import { fc, it } from '@fast-check/vitest';
import { expect, test } from 'vitest';
import { drawChart } from '../../src/plot/chart.js';
import { drawIntervals } from '../../src/plot/intervals.js';
import { createScale } from '../../src/plot/scale.js';

const number = fc
  .tuple(fc.integer({ min: -999, max: 999 }), fc.integer({ min: -9, max: 9 }))
  .map(([a, b]) => a * 10 ** b);

it.prop([fc.array(number), fc.boolean()])('a scale holds its values, under a few distinct ticks', (given, log) => {
  const values = log ? given.filter((value) => value > 0) : given;
  const { position, ticks } = createScale({ label: '', log }, values, 0, 100, 6);
  for (const value of values) expect(Math.abs(position(value) - 50)).toBeLessThan(50.001);
  expect(ticks.length).toBeLessThanOrEqual(8);
  expect(new Set(ticks.map(({ text }) => text)).size).toBe(ticks.length);
  for (const { at, text } of ticks) expect(position(Number(text))).toBeCloseTo(at, 3);
});

test('the names of close dots do not overlap', () => {
  const points = Array.from({ length: 20 }, (_, k) => ({ x: k / 1e4, y: 0, label: `model-${k + 10}` }));
  const axis = { label: '', include: [-1, 1] };
  const chart = String(drawChart({ description: '', x: axis, y: axis, series: [{ kind: 'dots', points }] }));
  const names = Array.from(
    chart.matchAll(/<text x="([^"]+)" y="([^"]+)" text-anchor="(\w+)"[^>]*>model/g),
    ([, x, y, anchor]) => ({
      left: x - (anchor === 'end' ? 50 : 0),
      y: Number(y),
    }),
  );
  expect(names).toHaveLength(20);
  for (const one of names) {
    expect(names.filter(({ left, y }) => Math.abs(left - one.left) < 50 && Math.abs(y - one.y) < 12)).toEqual([one]);
  }
});

test('labels stay text', () => {
  const label = '"><script>';
  const axis = { label };
  const pictures = [
    drawChart({
      description: label,
      x: axis,
      y: axis,
      series: [{ kind: 'dots', name: label, points: [{ x: 1, y: 1, label }] }],
    }),
    drawIntervals({
      description: label,
      axis,
      rows: [{ label, marks: [label, { value: 1 }] }],
      guide: { value: 0, label },
    }),
  ];
  for (const picture of pictures) expect(String(picture)).not.toMatch(/<script|NaN/);
});
