import { createRandom } from '@theoremkit/core';
import fc from 'fast-check';
import { theorem } from 'test/support/theorem.js';
import { expect, test, vi } from 'vitest';
import { bandPass, bandPower } from '../../src/index.js';
import { filterOneWay } from '../../src/kernels/biquads.js';
import { butterworth, FilterRoom } from '../../src/signal/band-pass.js';
import { writeCovariances } from '../../src/signal/covariance.js';

const tabulate = (length, at) => Array.from({ length }, (_, t) => at(t));
const total = (values) => values.reduce((a, b) => a + b, 0);
const sine = (hertz, rate, seconds, phase = 0) =>
  tabulate(rate * seconds, (t) => Math.sin((2 * Math.PI * hertz * t) / rate + phase));
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

test('signals filtered together get the bits that they would alone, or without WebAssembly', () => {
  const signals = [1, 2, 3].map((c) => Float64Array.from(tabulate(90, (t) => Math.sin(c * t * t))));
  const together = () => new FilterRoom().filter(butterworth([4, 30], 100), signals);
  const fast = together();
  expect(fast).toEqual(signals.map((signal) => bandPass(signal, { sampleRate: 100 })));
  vi.stubGlobal('WebAssembly', undefined);
  expect(together()).toEqual(fast);
});

test('values worked out with SciPy', () => {
  const impulse = Float64Array.of(0, 1, 0, 0);
  filterOneWay(butterworth([8, 13], 100), impulse, 0, 4, 1);
  expect([...impulse.slice(1)]).toEqual(near([0.000416599, 0.002393172, 0.005582847], 8));
  expect(bandPass(sine(8, 100, 20, Math.PI / 2), { sampleRate: 100, band: [8, 13] })[1000]).toBeCloseTo(0.5, 8);
  expect(
    bandPower(
      sine(10, 100, 4).map((value) => 2 * value),
      { sampleRate: 100 },
    ),
  ).toEqual(near([0, 0, 2, 0], 10));
  // The ends show the padding and the starting state.
  const ends = bandPass(
    tabulate(60, (t) => 500 + ((t * t) % 17)),
    { sampleRate: 100 },
  );
  expect([ends[0], ends[59]]).toEqual(near([0.2419860643, -0.5962484471], 8));
});

theorem(
  { claim: "the filter's gain is the square of Butterworth's, and it has no delay", source: 'textbook', runs: 0.25 },
  [
    fc.constantFrom(100, 128, 250),
    fc.integer({ min: 2, max: 20 }),
    fc.integer({ min: 3, max: 25 }),
    fc.integer({ min: 1, max: 48 }),
  ],
  (sampleRate, low, width, hertz) => {
    const warp = (frequency) => Math.tan((Math.PI * frequency) / sampleRate);
    const detuning =
      (warp(hertz) ** 2 - warp(low) * warp(low + width)) / (warp(hertz) * (warp(low + width) - warp(low)));
    const wave = sine(hertz, sampleRate, 20, 1);
    const filtered = bandPass(
      wave.map((value) => value + 9000),
      { sampleRate, band: [low, low + width] },
    );
    const errors = tabulate(
      sampleRate,
      (t) => filtered[10 * sampleRate + t] - wave[10 * sampleRate + t] / (1 + detuning ** 8),
    );
    expect(Math.hypot(...errors)).toBeLessThan(1e-7);
  },
);

theorem(
  {
    claim: "band powers are those of Welch's method by direct Fourier sums, at any rate and length",
    source: 'textbook',
    runs: 0.2,
  },
  [fc.nat(), fc.constantFrom(64, 62.5, 63, 100), fc.integer({ min: 40, max: 450 })],
  (seed, sampleRate, length) => {
    const signal = tabulate(length, createRandom(seed).float).map((value) => 40 + value);
    const size = Math.min(length, 2 * sampleRate);
    const taper = tabulate(size, (t) => 0.5 - 0.5 * Math.cos((2 * Math.PI * t) / size));
    const hop = size - Math.floor(size / 2);
    const segments = tabulate(Math.floor((length - size) / hop) + 1, (i) => signal.slice(i * hop, i * hop + size));
    const density = (segment, bin) => {
      const mean = total(segment) / size;
      const part = (wave) =>
        total(segment.map((value, t) => (value - mean) * taper[t] * wave((2 * Math.PI * bin * t) / size)));
      return (
        (2 * (part(Math.cos) ** 2 + part(Math.sin) ** 2)) / (sampleRate * total(taper.map((weight) => weight ** 2)))
      );
    };
    const expected = [1, 4, 8, 13].map((low, b) => {
      const bins = tabulate(size, Number).filter(
        (bin) => bin * sampleRate >= low * size && bin * sampleRate < [4, 8, 13, 30][b] * size,
      );
      return (
        (total(segments.flatMap((segment) => bins.map((bin) => density(segment, bin)))) * sampleRate) /
        size /
        segments.length
      );
    });
    expect(bandPower(signal, { sampleRate })).toEqual(near(expected, 11));
  },
);

test.each([10, 7, 20])('covariances are centred and shrunk, with windows of 20 samples every %i', (step) => {
  const random = createRandom(1);
  const signals = tabulate(2, () => Float64Array.from(tabulate(60, random.float)));
  const starts = [0, step, 2 * step];
  const found = starts.map(() => new Float32Array(3));
  writeCovariances(signals, starts, { length: 20, step }, found);
  for (const [w, start] of starts.entries()) {
    const [x, y] = signals
      .map((signal) => signal.slice(start, start + 20))
      .map((part) => part.map((value) => value - total(part) / 20));
    const [xx, xy, yy] = [
      [x, x],
      [x, y],
      [y, y],
    ].map(([a, b]) => total(a.map((value, t) => value * b[t])) / 20);
    expect([...found[w]]).toEqual(near([0.99 * xx + 0.005 * (xx + yy), 0.99 * xy, 0.99 * yy + 0.005 * (xx + yy)], 7));
  }
});
