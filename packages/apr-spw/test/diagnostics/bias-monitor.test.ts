import { readFileSync } from 'node:fs';
import { BiasMonitor, replayRace } from '@theoremkit/apr-spw';
import { createRandom } from '@theoremkit/core';
import { expect, test } from 'vitest';
import { refusal } from '../support.js';

/** Adds races of 8 whose latencies are uniform on [0, 1], and whose rewards and scores follow from them. */
function feed(monitor, count, rewardOf, { seed = 0, scoreOf = (latency) => latency, ...options } = {}) {
  const random = createRandom(seed);
  for (let i = 0; i < count; i++) {
    const result = replayRace(Array.from({ length: 8 }, random.float), { k: 4, seed: 1e5 * seed + i, ...options });
    const latencies = result.kept.map(({ latencyMs }) => latencyMs);
    monitor.add(
      result,
      latencies.map((latency) => rewardOf(latency, random)),
      scoreOf ? latencies.map(scoreOf) : undefined,
    );
  }
  return monitor.report();
}
const coin = (_, random) => random.integer(2);
const slowIsRight = (latency, random) => Number(random.float() < latency);

test('EGI and the reward gap match their closed forms', () => {
  // With R = s = latency, the first 4 of 8 have a mean of 2.5/9.
  const report = feed(new BiasMonitor({ window: 2000 }), 2000, (latency) => latency);
  // Given the fifth at c, they are uniform on [0, c], so EGI, their share of the variance, is E[c²] = 5·6/(9·10).
  expect(report.egiInterval[0]).toBeLessThan(1 / 3);
  expect(report.egiInterval[1]).toBeGreaterThan(1 / 3);
  expect(report.egiInterval[1] - report.egiInterval[0]).toBeLessThan(0.04);
  expect(report.rewardGap).toBeCloseTo(2.5 / 9 - 0.5, 2);
  expect(report).toMatchObject({ alarm: true, verdict: 'weakened', races: 2000, warnings: [] });
  expect(report.ess).toBeCloseTo(64 / 12, 10);
});

test('an inversion is found, by vectors of scores and by the default score', () => {
  const dip = (latency) => (latency < 0.8 ? -latency : 3);
  for (const scoreOf of [(latency) => [latency, 1, -2 * latency], null]) {
    expect(feed(new BiasMonitor(), 512, dip, { scoreOf }).verdict).toBe('inverted');
  }
});

test('the default score is the logarithm of the tokens, where values count them', () => {
  const [implicit, explicit] = [new BiasMonitor(), new BiasMonitor()];
  const result = replayRace([1, 2, 3, 4], { k: 2, seed: 0 });
  const tokens = [9, 3, 50, 7];
  implicit.add(
    { ...result, kept: result.kept.map((one, i) => ({ ...one, value: { tokens: tokens[i] } })) },
    [1, 0, 0, 1],
  );
  explicit.add(result, [1, 0, 0, 1], tokens.map(Math.log));
  expect(implicit.toJSON()).toEqual(explicit.toJSON());
});

test('noise gives no EGI and no alarm, and a bias that sets in late is still caught', () => {
  const monitor = new BiasMonitor({ window: 200 });
  expect(feed(monitor, 5000, coin)).toMatchObject({ alarm: false, egi: null, verdict: 'undetermined' });
  const report = feed(monitor, 200, slowIsRight, { seed: 1 });
  expect(report.alarmAtRace).toBeGreaterThan(5000);
  expect(report.rewardGap).toBeLessThan(-0.15);
});

test('the alarm is raised at the stated evidence, for a bias in either direction', () => {
  for (const sign of [1, -1]) {
    const { alarmAtRace, evidence } = feed(new BiasMonitor({ confidence: 0.999 }), 100, (t) => sign * t);
    expect(evidence).toBeGreaterThanOrEqual(1000);
    expect(feed(new BiasMonitor({ confidence: 0.999 }), alarmAtRace - 1, (t) => sign * t).evidence).toBeLessThan(1000);
  }
});

test('a monitor that is saved and resumed goes on exactly', () => {
  const monitor = new BiasMonitor({ window: 30, rewardRange: [0, 1] });
  feed(monitor, 10, slowIsRight);
  const resumed = BiasMonitor.fromJSON(JSON.stringify(monitor));
  expect(feed(resumed, 60, slowIsRight, { seed: 1 })).toEqual(feed(monitor, 60, slowIsRight, { seed: 1 }));
});

test('version 1 is still read, and damage is refused', () => {
  const stored = JSON.parse(readFileSync(new URL('../fixtures/bias-monitor-v1.json', import.meta.url), 'utf8'));
  expect(BiasMonitor.fromJSON(stored).toJSON()).toEqual(stored);
  expect(BiasMonitor.fromJSON(stored).report()).toMatchObject({ races: 2, rewardGap: -0.25 });
  expect(() => BiasMonitor.fromJSON({ ...stored, version: 2 })).toThrow(refusal('NEWER_VERSION', /Upgrade/));
  for (const name of Object.keys(stored).slice(2)) {
    for (const wrong of ['x', [{}], undefined]) {
      expect(() => BiasMonitor.fromJSON({ ...stored, [name]: wrong })).toThrow(refusal('INVALID_FORMAT', name));
    }
  }
});

test('what cannot be known is null, with a reason', () => {
  expect(new BiasMonitor().report()).toMatchObject({ rewardGap: null, z: null, ess: null, egi: null, alarm: false });
  expect(feed(new BiasMonitor(), 50, () => 0.1)).toMatchObject({ egi: null, evidence: 1, z: null });
  expect(feed(new BiasMonitor(), 99, slowIsRight, { probes: 1 })).toMatchObject({
    alarm: true,
    egiReason: expect.stringMatching(/two probes/),
  });
  expect(feed(new BiasMonitor(), 5, coin, { deadlineMs: 0 })).toMatchObject({ races: 0, skippedRaces: 5 });
});

test('a race that is refused leaves the monitor as it was, and a repeated seed is reported', () => {
  const monitor = new BiasMonitor({ rewardRange: [0, 1] });
  const result = replayRace([1, 2, 3], { k: 1, seed: 0 });
  monitor.add(result, [0, 1, 1]);
  const before = monitor.toJSON();
  expect(() => monitor.add(result, [0, 1, 2])).toThrow(refusal('INVALID_DATA', /outside `rewardRange`/));
  expect(() =>
    monitor.add(
      result,
      [0, 1, 1],
      [
        [1, 2],
        [1, 2],
        [1, 2],
      ],
    ),
  ).toThrow(refusal('INVALID_DATA', /2 coordinates/));
  expect(() => monitor.add(replayRace([1, 2], { k: 1, probes: 0 }), [0])).toThrow(
    refusal('INVALID_DATA', /without probes/),
  );
  expect(monitor.toJSON()).toEqual(before);
  monitor.add(result, [0, 1, 1]);
  expect(monitor.report().warnings).toEqual([expect.stringMatching(/`seed`/)]);
});

test('the alarm is as quick for a bias in one direction as in the other', () => {
  const [up, down] = [1, -1].map((sign) => feed(new BiasMonitor(), 10, (latency) => sign * latency).evidence);
  expect(up).toBeGreaterThan(2);
  expect(up).toBeCloseTo(down, 9);
});

test('the bettors of a stored monitor keep their sides', () => {
  // Its winners have scored lower so far, so more of the same is the stronger evidence.
  const stored = readFileSync(new URL('../fixtures/bias-monitor-v1.json', import.meta.url), 'utf8');
  const [same, opposite] = [(t) => t, (t) => 1 - t].map((rewardOf) => feed(BiasMonitor.fromJSON(stored), 5, rewardOf));
  expect(same.evidence).toBeGreaterThan(opposite.evidence);
});
