import { auditRollouts } from '@theoremkit/apr-spw';
import { racingRunsToSvg, rolloutsResultToHtml, rolloutsResultToText } from '@theoremkit/report';
import { expect, test } from 'vitest';

const auditOf = (groups, rewards) =>
  auditRollouts(
    Array.from({ length: groups }, (_, group) => rewards.map((reward, i) => ({ group, length: 1 + i, reward }))).flat(),
  );

test('the findings name the cutoffs that reverse and weaken the pull', () => {
  const text = rolloutsResultToText(auditOf(20, [1, 0, 0, 1, 3, 9]));
  expect(text).toMatch(/first 2 to 4 of 6 would reverse that pull.\nKeeping the first 5 of 6 would weaken/);
  expect(text).toMatch(/^2 +66.7% +47.6% +1.5 +-1.83 /m);
});

test('without a trend or enough groups there is no EGI to plot', () => {
  for (const [audit, finding] of [
    [auditOf(20, [1, 1]), /no trend/],
    [auditOf(2, [0, 1]), /too few groups/],
  ]) {
    const page = rolloutsResultToHtml(audit);
    expect(page).toMatch(finding);
    expect(page.match(/<svg/g)).toHaveLength(2);
    expect(page).not.toMatch(/NaN|undefined|null/);
  }
});

test('names stay text', () => {
  const name = '<script>\u001b';
  const result = { ...auditOf(2, [0, 1]), layout: 'table', columns: { group: [name], length: name, reward: name } };
  const picture = racingRunsToSvg(
    [
      {
        name,
        steps: [
          { reward: 0, time: 0 },
          { reward: 1, time: 2 },
        ],
      },
    ],
    { alarmStep: 1 },
  );
  for (const form of [rolloutsResultToHtml(result, { source: name }), picture]) expect(form).not.toContain('<script>');
  expect(rolloutsResultToText(result)).not.toContain('\u001b');
  expect(picture.match(/<polyline/g)).toHaveLength(2);
});
