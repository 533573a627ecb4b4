// The digits project in Chromium, from data to export.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { predict } from '../../dist/data.js';
import { loadModel } from '../../dist/index.js';
import { FULL } from '../support/extent.mjs';
import { travel } from './camera.mjs';
import { expectAccessible, openStudio, startProject } from './harness.mjs';
import { downloadBy, reloadSaved, step } from './steps.mjs';

// Strokes as flat lists of x and y, in tenths of a square.
const SHAPES = {
  0: [[5, 0, 2.5, 1.5, 1.5, 5, 2.5, 9, 5, 10, 7.5, 8.5, 8.5, 5, 7.5, 1, 5, 0]],
  3: [[2, 1, 5, 0, 7.5, 1.5, 7, 3.5, 4, 5, 7.5, 6, 8, 8.5, 5, 10, 1.5, 9]],
  4: [
    [3, 0, 1, 5.5, 8.5, 5.5],
    [7.5, 0, 6.5, 10],
  ],
  // A 1 with a long upstroke, which MNIST lacks, and the same written another time.
  hooked: [[1, 6, 7, 0, 7, 10]],
  hookedAgain: [[1.5, 5.5, 7.3, 0, 6.8, 10]],
};

const press = (page, name) => page.getByRole('button', { name, exact: true }).last().click();
const answer = (page) => page.locator('.digits-answer strong');
const reads = (page, digit) => answer(page).getByText(String(digit)).waitFor();

/** The shape's strokes as points on the page, in a square given as fractions of the pad. */
async function place(page, shape, [left, top, size] = [0.15, 0.15, 0.7]) {
  await press(page, 'Clear');
  await page.getByRole('application').scrollIntoViewIfNeeded();
  const { x, y, width } = await page.getByRole('application').boundingBox();
  const point = (across, down) => ({
    x: x + width * (left + (size * across) / 10),
    y: y + width * (top + (size * down) / 10),
  });
  return SHAPES[shape].map((flat) => flat.flatMap((across, i) => (i % 2 ? [] : point(across, flat[i + 1]))));
}

async function draw(page, shape, square) {
  for (const [first, ...rest] of await place(page, shape, square)) {
    await page.mouse.move(first.x, first.y);
    await page.mouse.down();
    for (const { x, y } of rest) await page.mouse.move(x, y);
    await page.mouse.up();
  }
}

async function startOneEpoch(page) {
  await page.getByText('60,000 examples').waitFor();
  await page.getByText('Settings', { exact: true }).click();
  await page.getByLabel('Epochs').fill('1');
  await page.getByText('Settings', { exact: true }).click();
  await press(page, 'Train');
}

/** Teaches the hooked 1, and gives the test accuracy before and after, in percent. */
async function teachHookedOne(t, page) {
  await draw(page, 'hooked');
  // Half drawn, it is a plain 1.
  await answer(page)
    .getByText(/[02-9]/)
    .waitFor();
  await press(page, 'Teach it that this is 1');
  const told = await page.locator('.notice', { hasText: 'Learned in' }).textContent();
  t.diagnostic(told);
  await draw(page, 'hookedAgain', [0.3, 0.2, 0.5]);
  await reads(page, 1);
  return told.match(/[\d.]+(?=%)/g).map(Number);
}

test('it trains on all of MNIST, reads a drawing, learns a correction and exports', async (t) => {
  const { page, context } = await openStudio(t);
  await startProject(page, 'digits');
  await startOneEpoch(page);
  await page.getByText('Which digits it mixes up').waitFor();
  if (FULL) await expectAccessible(page);
  await press(page, 'Draw a digit');
  await draw(page, 3);
  await reads(page, 3);
  const [before, after] = await teachHookedOne(t, page);
  assert.ok(before > 92 && after > before - 1, `${before}% became ${after}%`);
  await expectAccessible(page);

  const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Model file')]);
  const model = await loadModel(readFileSync(await file.path()), { backend: 'wasm' });
  assert.equal((await model.summary()).parameters, 785 * 128 + 129 * 10);
  const stroke = Uint8Array.from({ length: 784 }, (_, i) => (i > 112 && i < 672 && (i % 28) >> 1 === 7 ? 255 : 0));
  assert.deepEqual((await predict(model, { shape: [1, 28, 28], data: stroke })).predictions, ['1']);
  await model.dispose();

  await t.test('deleted drawings come back after a reload', async () => {
    await press(page, 'Delete the drawings');
    await reloadSaved(page);
    await travel(page, 'Undo: delete the drawings');
    await page.locator('.digits-gallery li').waitFor();
  });

  await t.test('a limit that cannot be used blocks the run, and no correction is taken during one', async () => {
    await step(page, 'Train').click();
    await page.getByLabel('Train privately').check();
    await page.getByText('δ = 0.00001').waitFor();
    await page.getByLabel('Privacy limit').fill('0.1');
    await page.getByText('Enter 0.2 or more.', { exact: true }).waitFor();
    assert.ok(await page.getByRole('button', { name: 'Train again' }).isDisabled());
    await page.getByLabel('Train privately').uncheck();
    // The page itself presses Pause, at its first frame of training, since the run is short.
    const paused = page.waitForFunction(() => {
      const pause = globalThis.document.querySelector('.wb-train[data-status=training] button.primary');
      pause?.click();
      return pause;
    });
    await Promise.all([paused, press(page, 'Train again')]);
    await step(page, 'Use').click();
    await draw(page, 3);
    await page.getByText('A new network is training').waitFor();
    assert.ok(await page.getByRole('button', { name: 'Teach it that this is 7' }).isDisabled());
    await step(page, 'Train').click();
    await press(page, 'Continue');
    await page.getByText('Which digits it mixes up').waitFor();
    await step(page, 'Use').click();
    await page.getByText('The model in use misreads 1 of these').waitFor();
    await travel(page, 'Undo: use the model of run 2');
    await page.getByText('misreads').waitFor({ state: 'detached' });
  });
  assert.deepEqual(page.errors, []);
  if (!FULL) return;

  await t.test('a correction outlives a and the next can be taken back', async () => {
    await page.getByText('Wrong? Press the right digit').waitFor();
    await reloadSaved(page);
    await draw(page, 'hooked');
    await reads(page, 1);
    await draw(page, 3);
    await press(page, 'Teach it that this is 7');
    await reads(page, 7);
    await page.getByText('Learned in').waitFor();
    await reloadSaved(page);
    await draw(page, 3);
    await reads(page, 7);
    await travel(page, 'Undo: teach a 7');
    await reads(page, 3);
    await page.getByText('Wrong? Press the right digit').waitFor();
    assert.equal(await page.locator('.digits-gallery li').count(), 1);
  });

  await t.test('digits are read at any size and place, and from the keyboard', async () => {
    for (const digit of [0, 3, 4]) {
      for (const square of [
        [0.05, 0.05, 0.9],
        [0.7, 0.05, 0.2],
      ]) {
        await draw(page, digit, square);
        await reads(page, digit);
      }
    }
    await press(page, 'Clear');
    for (const key of [' ', 'ArrowDown', 'ArrowDown', ' ']) await page.getByRole('application').press(key);
    await reads(page, 1);
    await press(page, 'Try a test image');
    await page.getByText(/% sure\. The test image is labelled \d\./).waitFor();
  });

  await t.test('on a phone it fits, and a finger draws', async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    const touch = await context.newCDPSession(page);
    for (const points of await place(page, 4)) {
      for (const [i, point] of points.entries()) {
        await touch.send('Input.dispatchTouchEvent', { type: i ? 'touchMove' : 'touchStart', touchPoints: [point] });
      }
      await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    }
    await reads(page, 4);
    assert.ok((await page.evaluate('document.documentElement.scrollWidth')) <= 360);
    assert.deepEqual(page.errors, []);
  });
});

if (FULL) {
  test('damaged data is reported and fetched again, and a CNN that is stopped still learns a hand', async (t) => {
    const { page } = await openStudio(t, { colorScheme: 'dark' });
    await page.route('**/t10k-labels-idx1-ubyte.gz', (route) => route.fulfill({ body: '<html>' }), { times: 1 });
    await startProject(page, 'digits', { sample: false });
    await page.getByText(/t10k-labels-idx1-ubyte\.gz: .*web page/).waitFor();
    await press(page, 'Try again');
    await page.getByText('Yann LeCun').waitFor();
    await expectAccessible(page);
    await press(page, 'Continue');
    await page.getByRole('combobox', { name: 'Network' }).selectOption('cnn');
    await expectAccessible(page);
    await press(page, 'Train');
    await page.getByText(/Step \d,\d+ of 2,814/).waitFor();
    await press(page, 'Stop');
    await press(page, 'Draw a digit');
    const [before, after] = await teachHookedOne(t, page);
    assert.ok(before > 95 && after > before - 1, `${before}% became ${after}%`);
    assert.deepEqual(page.errors, []);
  });

  test('private training keeps to its epsilon across a and the file says so', async (t) => {
    const { page } = await openStudio(t);
    await startProject(page, 'digits');
    await page.getByLabel('Train privately').check();
    await page.getByLabel('Privacy limit').fill('2');
    await expectAccessible(page);
    await startOneEpoch(page);
    await page.getByText('Privacy spent').waitFor();
    await press(page, 'Pause');
    await page.getByText(/Paused · Step/).waitFor();
    await page.reload();
    await page.getByText(/Paused · Step/).waitFor();
    await press(page, 'Continue');
    await page.getByText('Trained with differential privacy').waitFor();
    await press(page, 'Draw a digit');
    const model = await loadModel(new Uint8Array((await downloadBy(page, 'Model file')).buffer), { worker: false });
    assert.ok(model.privacy.epsilon > 1.9 && model.privacy.epsilon <= 2, String(model.privacy.epsilon));
    assert.deepEqual(new Set(model.preprocessing.baselines.trivial), new Set([0.1]));
    await model.dispose();
    assert.deepEqual(page.errors, []);
  });
}
