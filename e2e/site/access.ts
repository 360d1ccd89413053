import { expect, test } from 'vitest';
import {
  button,
  focused,
  newPage,
  openPlayground,
  PHONE,
  report,
  runAll,
  SAMPLE,
  scrollsSideways,
  statusIs,
  tab,
  useSample,
} from './playground.js';

/** Presses Tab until `target` has the focus. Every control on the way must have a name, and show its focus. */
async function tabTo(page, target) {
  for (let presses = 0; presses < 80; presses++) {
    await page.keyboard.press('Tab');
    const fault = await page.evaluate(() => {
      const control = document.activeElement;
      if (!control.closest('.pg')) return null;
      const { left, top, width, height } = control.getBoundingClientRect();
      const isCovered = !control.contains(document.elementFromPoint(left + width / 2, top + height / 2));
      const name = control.ariaLabel ?? (control.labels?.[0] ?? control).textContent.trim();
      return (isCovered || !name || getComputedStyle(control).outlineStyle === 'none') && control.outerHTML;
    });
    expect(fault || null).toBe(null);
    if (await target.evaluate((element) => element === document.activeElement)) return;
  }
  throw new Error(`Tab never reached ${target}.`);
}

export function accessSuite(site) {
  test('the keyboard alone goes from a file to a download', async () => {
    const page = await openPlayground(site);
    const chooser = page.waitForEvent('filechooser');
    await tabTo(page, button(page, 'Choose a file'));
    await page.keyboard.press('Enter');
    await (await chooser).setFiles(SAMPLE);
    await page.locator('#data-summary:focus').waitFor();

    await tabTo(page, page.getByLabel('Column to predict'));
    await page.keyboard.type('wage');
    await tabTo(page, page.getByLabel('Threshold', { exact: true }));
    await page.keyboard.type('12');
    await tabTo(page, page.locator('#protected [value=south]'));
    await page.keyboard.press('Space');
    await tabTo(page, button(page, 'Run'));
    await page.keyboard.press('Enter');
    await page.locator('#results:focus').waitFor();

    await tabTo(page, tab(page, 'Decision tree'));
    await page.keyboard.press('ArrowLeft');
    expect(await focused(page)).toBe('tab-fair');
    expect(await page.locator('.command').textContent()).toMatch(/'wage >= 12' .*--protected \S*south/);
    await tabTo(page, button(page, 'Model (JSON)'));
    const [file] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
    expect(file.suggestedFilename()).toBe('fair-model.json');
  });

  test('on a phone in dark mode, nothing scrolls sideways and each report is shown whole', async () => {
    const page = await openPlayground(site, { ...PHONE, colorScheme: 'dark' });
    expect(await scrollsSideways(page)).toBe(false);
    await useSample(page);
    await runAll(page);
    for (const [name, title = name] of [['Decision tree'], ['Fairness audit'], ['Fair model', 'Rules for']]) {
      await tab(page, name).click();
      for (const folded of await page.locator('.pg details').all())
        await folded.evaluate((d) => d.setAttribute('open', ''));
      await report(page).getByRole('heading', { name: title, level: 1 }).waitFor();
      await page.locator('iframe[style*=height]').waitFor();
      const overflows = ({ scrollWidth, scrollHeight }) => scrollWidth > innerWidth || scrollHeight > innerHeight;
      expect(await report(page).locator('html').evaluate(overflows)).toBe(false);
      expect(await scrollsSideways(page)).toBe(false);
    }
    expect(await page.locator('iframe').evaluate((frame) => getComputedStyle(frame).filter)).toContain('invert');
  });

  test('reached by a link, the page and its workers are refused requests, and links lead away and back', async () => {
    const page = await newPage(site);
    await page.goto(site.address);
    await page.getByRole('link', { name: 'Try it on your own file' }).click();
    await page.locator('#choose:enabled').waitFor();

    const answers = await page.evaluate(async (address) => {
      const attempt = `fetch(${JSON.stringify(address)}).then(() => 'answered', () => 'refused').then(postMessage)`;
      const worker = new Worker(URL.createObjectURL(new Blob([attempt])));
      const fromWorker = await new Promise((resolve) =>
        worker.addEventListener('message', ({ data }) => resolve(data)),
      );
      return [
        fromWorker,
        await fetch(address).then(
          () => 'answered',
          () => 'refused',
        ),
      ];
    }, site.address);
    expect(answers).toEqual(['refused', 'refused']);

    await page.goBack();
    await page.getByRole('link', { name: 'Try it on your own file' }).click();
    await useSample(page);
    await page.getByRole('link', { name: 'How it works' }).click({ force: true });
    await statusIs(page, 'Read 534 rows');
    await page.getByRole('link', { name: 'format', exact: true }).click();
    await page.getByRole('heading', { name: 'File formats', level: 1 }).waitFor();
  });
}
