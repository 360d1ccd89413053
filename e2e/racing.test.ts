import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './requirements.js';
import { run } from './run.js';
import { workFolder } from './snippets.js';

test('the training example shows the inversion, its early warning and its cure, as the manual pictures them', () => {
  const cwd = workFolder();
  const printed = run(process.execPath, [join(ROOT, 'examples/race-training.js')], { cwd });
  const numbers = (pattern) => [...printed.matchAll(pattern)].map(([, digits]) => Number(digits));
  const [waiting, naive, corrected, vTrace] = numbers(/P\(think\) ([\d.]+)/g);
  expect(Math.max(naive, vTrace)).toBeLessThan(0.2);
  expect(Math.min(waiting, corrected)).toBeGreaterThan(0.9);
  const [alarm, inverted, parted] = numbers(/at step (\d+)/g);
  expect(Math.max(alarm, inverted)).toBeLessThan(parted / 2);
  expect(readFileSync(join(cwd, 'out/example-racing.svg'), 'utf8')).toBe(
    readFileSync(join(ROOT, 'docs/racing.svg'), 'utf8'),
  );
});
