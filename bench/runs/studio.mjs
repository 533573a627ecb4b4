// Clicks through a project of the studio, from its home screen to saved results, under Chromium's tracing.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

import { launchChromium } from '../../tools/browsers.mjs';
import { root } from '../../tools/files.mjs';
import { PREFIX } from './stages.mjs';

/** @typedef {import('playwright-core').Page} Page @typedef {import('./inputs.mjs').Input} Input */

const TIMEOUT_MILLISECONDS = 600_000;

/** Waits in the page, which looks at every frame. Playwright's own waits slow to twice a second. @param {Page} page @param {string} selector */
const shown = (page, selector) => page.waitForFunction((css) => globalThis.document.querySelector(css), selector);

/** @param {Page} page @param {string} selector */
const click = async (page, selector) => (await shown(page, selector)).asElement()?.dispatchEvent('click');

/** Names what the user waits for from this moment. @param {Page} page @param {string} stage */
const begin = (page, stage) => page.evaluate((name) => void performance.mark(name), PREFIX + stage);

/** @param {Page} page @param {Input} input */
async function giveTable(page, { path, target, horizon }) {
  await page.locator('.drop-zone input').setInputFiles(path);
  await shown(page, '.sheet select');
  await begin(page, 'drawing');
  await page.getByRole('combobox', { name: 'Column to predict' }).selectOption({ label: target });
  if (horizon) {
    await page.getByLabel('Steps to forecast').fill(String(horizon));
    await page.keyboard.press('Tab');
  }
  await click(page, '.sheet fieldset button.primary:enabled');
}

/** @param {Page} page @param {Input} input */
async function givePhotos(page, { path, backbone }) {
  await page.locator('.drop-zone input[webkitdirectory]').setInputFiles(path);
  await shown(page, '.photos-class');
  await shown(page, '.drop-zone button:enabled');
  await page.locator('.steps').getByRole('button', { name: 'Train' }).click();
  if (backbone) {
    await page.locator('.photos-backbone input').setInputFiles(backbone);
    await shown(page, '.photos-backbone > button:enabled');
  }
}

/** @param {Page} page @param {string} url @param {Input} input */
async function clickThrough(page, url, input) {
  await page.goto(url);
  await page.evaluate((name) => void performance.mark(name, { startTime: 0 }), `${PREFIX}starting`);
  await click(page, `[data-kind="${input.kind}"] button.plain`);
  await shown(page, '.steps ~ * .drop-zone');
  await begin(page, 'reading');
  await (input.kind === 'photos' ? givePhotos : giveTable)(page, input);
  await begin(page, 'drawing');
  await click(page, '.wb-train[data-status=idle] button.primary:enabled');
  await shown(page, '.wb-train:not([data-status=idle])');
  await page.waitForFunction(() => !globalThis.document.querySelector('.wb-train:not([data-status=idle])'));
  // A finding of the doctor keeps the page on Train.
  await page.locator('.steps').getByRole('button', { name: 'Results' }).dispatchEvent('click');
  await shown(page, '.wb-score');
  await begin(page, 'saving');
  await page.waitForFunction(() => globalThis.document.querySelector('.save-status')?.textContent === 'Saved');
  await begin(page, 'end');
}

/**
 * A mark lasts until the next one. A measure comes as two events.
 * @param {{ name: string, ph: string, ts: number, tid: number, id2?: object }[]} events @returns {import('./stages.mjs').Span[]}
 */
function spansOf(events) {
  const own = events.filter(({ name }) => name.startsWith(PREFIX)).sort((a, b) => a.ts - b.ts);
  const open = new Map();
  return own.flatMap(({ name, ph, ts, tid, id2 }) => {
    const key = ph === 'b' || ph === 'e' ? JSON.stringify([name, tid, id2]) : 'mark';
    const earlier = open.get(key);
    if (ph !== 'e' && ph !== 'n')
      open.set(key, { name: name.slice(PREFIX.length), start: ts / 1000, isFiller: key === 'mark' });
    return earlier && ph !== 'b' && ph !== 'n' ? [{ ...earlier, end: ts / 1000 }] : [];
  });
}

/** @param {Input} input */
export async function runStudio(input) {
  const server = spawn(process.execPath, [join(root, 'dist/cli.js'), 'studio', '--port', '0']);
  const browser = await launchChromium({ shell: true }).catch((error) => (server.kill(), Promise.reject(error)));
  try {
    const [greeting] = await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
    const url = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(greeting))?.[0];
    if (!url) throw new Error(String(greeting));
    const page = await browser.newPage({ locale: 'en-US', serviceWorkers: 'block' });
    page.setDefaultTimeout(TIMEOUT_MILLISECONDS);
    // Unlike an observer, a trace has the workers' measures too.
    await browser.startTracing(page, { categories: ['-*', 'blink.user_timing'] });
    await clickThrough(page, url, input);
    return spansOf(JSON.parse(String(await browser.stopTracing())).traceEvents);
  } finally {
    server.kill();
    await browser.close();
  }
}
