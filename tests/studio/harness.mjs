// Opens the studio as `homegrad studio` serves it, and checks a screen with axe.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

import axe from 'axe-core';

import { root } from '../../tools/files.mjs';
import { launchChromium, launchFirefox } from '../support/browsers.mjs';

const FAKE_CAMERA = ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'];

/** Runs the command until the test ends. Its `url` ends with a slash. */
export async function startStudio(t, cli = join(root, 'dist/cli.js')) {
  const child = spawn(process.execPath, [cli, 'studio', '--port', '0']);
  const close = () => child.kill();
  t.after(close);
  const [greeting] = await Promise.race([once(child.stdout, 'data'), once(child.stderr, 'data')]);
  return { url: String(greeting).match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0] ?? assert.fail(String(greeting)), close };
}

/** A tab whose `errors` collects uncaught exceptions and console errors. */
export async function openTab(context, url) {
  const page = await context.newPage();
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
  page.setDefaultTimeout(90_000);
  await page.goto(url);
  return page;
}

/**
 * Everything closes when the test ends. Chromium's page is Playwright's, and Firefox's is Puppeteer's. `requests` has
 * the { url, method, headers, body } of all that Chromium asks for. The service worker is left out unless asked for.
 */
export async function openStudio(t, options = {}) {
  const { camera, viewport = { width: 1280, height: 900 }, hash = '', serviceWorker, args = [] } = options;
  const server = options.server ?? (await startStudio(t));
  const url = server.url + (hash && !hash.startsWith('#') ? `#${hash}` : hash);
  const isFirefox = options.browser === 'firefox';
  const browser = await (isFirefox
    ? launchFirefox()
    : launchChromium({ args: [...(camera ? FAKE_CAMERA : []), ...args] }));
  t.after(() => browser.close());
  if (isFirefox) return { page: await openTab(browser, url), server, browser };

  const context = await browser.newContext({
    viewport,
    locale: options.locale ?? 'en-US',
    colorScheme: options.colorScheme ?? 'light',
    serviceWorkers: serviceWorker ? 'allow' : 'block',
  });
  const requests = [];
  context.on('request', (request) => {
    requests.push({
      url: request.url(),
      method: request.method(),
      headers: request.headers(),
      body: request.postData(),
    });
  });
  return { page: await openTab(context, url), server, requests, context, browser };
}

/** Presses "Try a sample" on the home screen's card of that kind, or with `sample: false` "Use my data". */
export async function startProject(page, kind, { sample = true } = {}) {
  await page.locator(`[data-kind="${kind}"] button.${sample ? 'primary' : 'plain'}`).click();
  // The home screen has a file input too, which a test must not take for the project's.
  await page.waitForFunction(() => !globalThis.document.querySelector('[data-kind] .actions'));
}

/** Fails on anything that axe finds serious or critical. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  const found = await page.evaluate(async () => {
    const { violations } = await globalThis.axe.run({ resultTypes: ['violations'], preload: false });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}: ${failureSummary}`));
  });
  assert.deepEqual(found, []);
}
