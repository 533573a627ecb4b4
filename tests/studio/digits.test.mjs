// Drives the digits page as a visitor would, through the server that `npm start` runs.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';

import axe from 'axe-core';

import { root } from '../../tools/files.mjs';
import { launchChromium, openPage } from '../support/browsers.mjs';

// Strokes as flat lists of x and y, in tenths of a square.
const DIGITS = {
  0: [[5, 0, 2.5, 1.5, 1.5, 5, 2.5, 9, 5, 10, 7.5, 8.5, 8.5, 5, 7.5, 1, 5, 0]],
  3: [[2, 1, 5, 0, 7.5, 1.5, 7, 3.5, 4, 5, 7.5, 6, 8, 8.5, 5, 10, 1.5, 9]],
  4: [
    [3, 0, 1, 5.5, 8.5, 5.5],
    [7.5, 0, 6.5, 10],
  ],
};

let server, browser, page, url;
before(async () => {
  server = spawn(process.execPath, [join(root, 'studio/serve.mjs')], { env: { ...process.env, PORT: '0' } });
  const [greeting] = await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
  url = String(greeting).match(/http:\/\/127\.0\.0\.1:\d+/)?.[0] ?? assert.fail(String(greeting));
  browser = await launchChromium();
  page = await openPage(browser, url);
  page.setDefaultTimeout(120_000);
  await page.setViewportSize({ width: 1200, height: 900 });
  await waitFor('#status', /Ready/);
});
afterEach(() => assert.deepEqual(page.errors, []));
after(async () => {
  server.kill();
  await browser?.close();
});

/** Waits for an element's text, and fails at once if the page shows an error instead. */
async function waitFor(selector, hasText) {
  await page.locator(selector, { hasText }).or(page.locator('#error:not(:empty)')).first().waitFor();
  assert.equal(await page.textContent('#error'), '');
}

const figure = async (id) => parseFloat((await page.textContent(id)).replaceAll(',', ''));
const press = (name) => page.getByRole('button', { name }).click();

/** The digit's strokes as points on the page, in a square given as fractions of the pad. */
async function place(digit, [left, top, size]) {
  await press('Clear');
  await waitFor('#digit', '?');
  await page.locator('#pad').scrollIntoViewIfNeeded();
  const pad = await page.locator('#pad').boundingBox();
  const point = (x, y) => ({
    x: pad.x + pad.width * (left + (size * x) / 10),
    y: pad.y + pad.height * (top + (size * y) / 10),
  });
  return DIGITS[digit].map((flat) => flat.flatMap((x, i) => (i % 2 ? [] : point(x, flat[i + 1]))));
}

async function draw(digit, square = [0.15, 0.15, 0.7]) {
  for (const [first, ...rest] of await place(digit, square)) {
    await page.mouse.move(first.x, first.y);
    await page.mouse.down();
    for (const { x, y } of rest) await page.mouse.move(x, y);
    await page.mouse.up();
  }
}

test('it says why it chose a back end, and asks for training before it answers', async () => {
  assert.match(await page.textContent('#backend-note'), /^(WebAssembly|WebGL \d|WebGPU): .{20}/);
  await draw(3);
  await waitFor('#verdict', /Train the network/);
});

test('an epoch on all of MNIST gives live figures and a good network', async () => {
  await page.getByLabel('Epochs').selectOption('1');
  await press(/^Train/);
  await waitFor('#status', /Trained for 1 epoch /);
  assert.ok((await figure('#accuracy')) > 92);
  const imagesPerStep = ((await figure('#throughput')) * (await figure('#step-time'))) / 1000;
  assert.ok(Math.abs(imagesPerStep - 64) < 4, `${imagesPerStep} images a step`);
  await waitFor('#digit', '3');
});

test('digits are read at any size and place', async () => {
  for (const digit of Object.keys(DIGITS)) {
    for (const square of [
      [0.05, 0.05, 0.9],
      [0.7, 0.05, 0.2],
    ]) {
      await draw(digit, square);
      await waitFor('#digit', digit);
    }
  }
  await press('Try a test image');
  await waitFor('#verdict', /% sure\. The test image is labelled \d\./);
});

test('on a phone it fits, and a finger draws', async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  const touch = await page.context().newCDPSession(page);
  for (const points of await place(4, [0.15, 0.15, 0.7])) {
    for (const [i, point] of points.entries()) {
      await touch.send('Input.dispatchTouchEvent', { type: i ? 'touchMove' : 'touchStart', touchPoints: [point] });
    }
    await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }
  await waitFor('#digit', '4');
  assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
});

test('axe finds nothing in light or dark', async () => {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate('axe.run()');
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
  }
});

test('a change of back end keeps the network, and Stop leaves a usable one', async () => {
  await page.getByLabel('Back end').selectOption('webgpu');
  await waitFor('#backend-name', 'WebGPU');
  await page.getByLabel('Back end').selectOption('webgl2');
  await waitFor('#backend-name', 'WebGL 2');
  await draw(0);
  await waitFor('#digit', '0');

  await page.getByLabel('Epochs').selectOption('20');
  await press(/^Train/);
  await page.waitForFunction(() => globalThis.document.querySelector('#progress').value < 1);
  await page.waitForFunction(() => globalThis.document.querySelector('#progress').value > 0.005);
  await press('Stop');
  await waitFor('#status', /Stopped after/);
  assert.ok((await figure('#accuracy')) > 80);
});

test('missing data is reported, and Train tries again', async () => {
  await page.route('**/t10k-labels-idx1-ubyte', (route) => route.fulfill({ body: '<html>' }), { times: 1 });
  await page.reload();
  await page
    .getByRole('alert')
    .getByText(/t10k-labels-idx1-ubyte: .*web page/)
    .waitFor();
  await press(/^Train/);
  await waitFor('#status', /Training: epoch/);
});
