import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '@theoremkit/core';
import { treeResultToHtml, treeToSvg } from '@theoremkit/report';
import { fitTree } from '@theoremkit/splinter-trees';
import { chromium } from 'playwright-core';
import { build } from 'tsup';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { NODE_ONLY, packageNames } from '../scripts/workspace.js';
import { scratchFolder } from '../test/support/scratch.js';
import { describeWithProgram, ROOT } from './requirements.js';

function largeFit(options = {}) {
  const random = createRandom(3);
  const jobs = [
    'WWW MANAGER',
    'cook',
    '看護師',
    'a very long title that no box could ever hold in full',
    '<script>x',
    'Ingénieur',
  ];
  const rows = Array.from({ length: 900 }, () => ({
    'years of experience in the present or a similar job': random.float() * 1e5,
    job: jobs[random.integer(6)] + random.integer(4),
    since: new Date(Date.UTC(2020, 0, 1) + random.integer(1e5) * 1000),
    outcome: jobs[random.integer(4)],
    pay: 1e9 * random.float(),
    left: random.float() < 0.2,
  }));
  const fit = fitTree(rows, {
    target: 'outcome',
    features: Object.keys(rows[0]).slice(0, 3),
    minLeaf: 8,
    leafPenalty: 0.001,
    ...options,
  });
  expect(fit.stats.leaves).toBeGreaterThanOrEqual(40);
  return { ...fit, training: fit.model.evaluate(rows) };
}

describeWithProgram('in Chromium', 'chromium', (executablePath) => {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser.close());

  test.each([{}, { target: 'pay' }, { target: 'left', loss: 'brier' }])(
    'a report of %j with 40 leaves or more fits the page at full size',
    async (options) => {
      const page = await browser.newPage();
      const fit = largeFit(options);
      await page.setContent(treeResultToHtml(fit));
      expect(await page.locator('.tree .leaf').count()).toBe(fit.stats.leaves);
      for (const width of [1200, 1010, 700, 400]) {
        await page.setViewportSize({ width, height: 800 });
        const faults = await page.evaluate(() => {
          const boxes = [...document.querySelectorAll('.tree .test, .tree .leaf')].map((box) => ({
            box,
            at: box.getBoundingClientRect(),
          }));
          const touch = (a, b) => a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
          const textOf = (box) => {
            const range = document.createRange();
            range.selectNodeContents(box);
            return range.getBoundingClientRect();
          };
          const named = (test) => boxes.filter(test).map(({ box }) => box.textContent);
          return {
            outside: named(({ box, at }) => at.right > innerWidth || textOf(box).right > at.right),
            cramped: named(({ at }) => at.width < 100 || at.height < 17),
            touching: named((a) => boxes.some((b) => a !== b && touch(a.at, b.at))),
            pageScrollsSideways: document.documentElement.scrollWidth > innerWidth,
            scripts: document.scripts.length,
          };
        });
        expect(faults, `at ${width}`).toEqual({
          outside: [],
          cramped: [],
          touching: [],
          pageScrollsSideways: false,
          scripts: 0,
        });
      }
    },
  );

  test.each([{}, { target: 'pay' }])(
    'in a picture of %j with 40 leaves or more, all text is at full size, inside its box and clear of other text',
    async (options) => {
      const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
      await page.setContent(treeToSvg(largeFit(options).model));
      const faults = await page.evaluate(() => {
        const svg = document.querySelector('svg');
        const texts = [...svg.querySelectorAll('text')].map((text) => ({
          content: text.textContent,
          own: text.getBoundingClientRect(),
          frame: (text.closest('.box')?.querySelector('rect') ?? svg).getBoundingClientRect(),
        }));
        const touch = (a, b) => a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
        const named = (test) => texts.filter(test).map(({ content }) => content);
        return {
          small: named(({ own }) => own.height < 11),
          outside: named(
            ({ own, frame }) => own.right > frame.right || own.top < frame.top || own.bottom > frame.bottom,
          ),
          touching: named((a) => texts.some((b) => a !== b && touch(a.own, b.own))),
        };
      });
      expect(faults).toEqual({ small: [], outside: [], touching: [] });
    },
  );

  async function bundle(name) {
    const outDir = scratchFolder();
    await build({
      entry: [join(ROOT, `e2e/${name}.js`)],
      outDir,
      config: false,
      format: 'iife',
      platform: 'browser',
      noExternal: [/./],
      silent: true,
    });
    return join(outDir, `${name}.global.js`);
  }

  async function pageWithBundle() {
    const page = await browser.newPage();
    await page.addScriptTag({ path: await bundle('browser-entry') });
    return page;
  }

  test('a file is read, fitted on WebAssembly and drawn', async () => {
    const page = await pageWithBundle();
    expect(await page.evaluate(() => drawFile(new File(['x;y\n1,5;a\n2,5;b\n'], 'rows.csv')))).toBe('wasm');
    expect(await page.locator('svg .leaf').count()).toBe(2);
  });

  test.each(['a page', 'a worker'])('every library’s main entry works in %s', async (place) => {
    const source = readFileSync(await bundle('browser-libraries'), 'utf8');
    const page = await browser.newPage();
    if (place === 'a page') await page.addScriptTag({ content: source });
    else await page.evaluate((code) => void new Worker(URL.createObjectURL(new Blob([code]))), source);
    await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(Number(place === 'a worker'));
    const scope = page.workers()[0] ?? page;
    await expect.poll(() => scope.evaluate(() => typeof callEach), { timeout: 60_000 }).toBe('function');

    const results = await scope.evaluate(() => callEach());
    const near = (value) => expect.closeTo(value, 6);
    expect(results).toEqual({
      'apr-spw': { kept: [0, 1], mean: near(0.5) },
      'bandit-convex': { status: 'located', x: 20 },
      core: {
        product: [
          [7, 10],
          [15, 22],
        ],
      },
      // Welch's sums are 32-bit floats.
      'eeg-decoding': [near(0), near(0), expect.closeTo(2, 5), near(0)],
      'behavior-geometry': [near(0.25)],
      io: [{ zip: '02134', rent: 1250.5 }],
      'jrf-fairness': { observedGap: near(0.4), gap: near(0.4 / 0.8) },
      'judgment-ranking': [near(0.75)],
      'loscar-sgd': [near(0.5 ** 6)],
      'mio-fairness': { worst: 'sex = f', value: near(0.4) },
      'nash-inference': [near(1 / 3), near(1 / 3), near(1 / 3)],
      report: 2,
      'sia-steering': [near(0.25), near(0.75)],
      'so3-regression': [near(1)],
      'splinter-trees': { backend: 'wasm', predictions: ['low', 'high'] },
    });
    expect([...Object.keys(results), ...NODE_ONLY].sort()).toEqual(packageNames(ROOT).sort());
  });

  test('a fair model is fitted with the solver that the page has loaded', async () => {
    const page = await pageWithBundle();
    await expect(page.evaluate(() => fitFairly())).rejects.toThrow('pass it as `highs`');
    await page.addScriptTag({ path: join(ROOT, 'node_modules/highs/build/highs.js') });
    const address = `data:application/wasm;base64,${readFileSync(join(ROOT, 'node_modules/highs/build/highs.wasm'), 'base64')}`;
    const result = await page.evaluate(async (url) => fitFairly(await Module({ locateFile: () => url })), address);
    expect(result).toEqual({ status: 'optimal', solved: true, fair: true });
  });
});
