import { expect, test } from 'vitest';
import { Trace } from '../../src/tune/trace.js';

function record(carry) {
  let trace = new Trace();
  for (let id = 0; id < 2000; id++) {
    const interval = [0, 1 / Math.ceil((id + 2) / 10)];
    trace.add(
      { id, x: Math.sin(id), value: Math.cos(id) },
      { samples: id + 1, interval, settings: { domain: [0, 1] } },
    );
    if (id % 300 === 0) trace = carry(trace);
  }
  return trace;
}

test('it stays small, spans the run, and ends with the last interval', () => {
  const trace = record((same) => same);
  const { measurements, intervals } = trace.forReport;
  expect(JSON.stringify(trace).length).toBeLessThan(4500);
  expect([measurements[0].id, measurements.at(-1).id > 1900]).toEqual([0, true]);
  expect(intervals.at(-1)).toEqual({ samples: 2000, interval: [0, 1 / 201] });
});

test('a restored trace goes on as the saved one would', () => {
  expect(record((trace) => new Trace(JSON.parse(JSON.stringify(trace)))).forReport).toEqual(
    record((same) => same).forReport,
  );
});
