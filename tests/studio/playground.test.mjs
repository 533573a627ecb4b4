// The playground in Chromium, from data to export.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../tools/files.mjs';
import { FULL } from '../support/extent.mjs';
import { expectAccessible, openStudio } from './harness.mjs';

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const stat = (page, label) => page.locator('.stat', { hasText: label }).locator('.stat-value');

test('it learns the circle, traces a step, and exports a program that runs', async (t) => {
  const { page } = await openStudio(t, { hash: '/playground' });
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await press(page, 'Train');
  await stat(page, 'Test accuracy')
    .getByText(/^(9[5-9]|100)/)
    .waitFor();
  await press(page, 'Step');
  await page.getByText('The ringed point').waitFor();
  for (let i = 0; i < 6; i++) await press(page, 'Next');
  assert.equal(await page.locator('.play-figure', { hasText: /^∂ -?\d/ }).count(), 6 + 4 + 1);
  assert.equal(await page.evaluate('document.getAnimations().length'), 0);
  await expectAccessible(page);

  // Inside the package, where "homegrad" names the library.
  const cwd = mkdtempSync(join(root, 'build/playground-'));
  t.after(() => rmSync(cwd, { recursive: true }));
  for (const name of ['Model file', 'Code', ...(FULL ? ['ONNX'] : [])]) {
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
    await file.saveAs(join(cwd, file.suggestedFilename()));
  }
  assert.ok(Number(execFileSync(process.execPath, ['playground.mjs'], { cwd })) > 0.5, 'the middle is blue');
  assert.deepEqual(page.errors, []);
});

test('Clear and a stroke of the eraser can be undone, after a reload too', async (t) => {
  const { page } = await openStudio(t, { hash: '/playground?draw' });
  const plane = page.getByRole('application');
  const stroke = (from, to) =>
    plane.dragTo(plane, { sourcePosition: { x: from, y: 50 }, targetPosition: { x: to, y: 50 } });
  const drawn = (count) => page.waitForFunction((n) => globalThis.location.hash.includes(`drawn=${n}.`), count);
  await stroke(50, 100);
  await stroke(150, 200);
  await press(page, 'Erase');
  await stroke(50, 100);
  await drawn(2);
  await press(page, 'Clear');
  await drawn(0);
  await page.reload();
  for (const count of [2, 4, 2]) {
    await press(page, 'Undo');
    await drawn(count);
  }
  assert.deepEqual(page.errors, []);
});

if (FULL) {
  test('a lesson fails, is cured, and a damaged link says so', async (t) => {
    const { page, server } = await openStudio(t, { hash: '/playground', colorScheme: 'dark' });
    await page.getByLabel('Lessons').selectOption('deadUnits');
    await page.getByText(/units of hidden2 are off/).waitFor({ state: 'attached' });
    await expectAccessible(page);
    await press(page, 'Cure it');
    await page.getByText('Cured:').waitFor();

    await page.getByRole('button', { name: 'Neuron 1.1', exact: true }).focus();
    for (const key of ['ArrowRight', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await page.getByRole('columnheader', { name: 'Into Neuron 2.2' }).waitFor();

    await page.goto(page.url().slice(0, -30));
    await page.getByText('This link is damaged or cut short').waitFor();
    await page.goto(`${server.url}#/playground?v=1&${'x'.repeat(50_000)}`);
    await page.getByText('This link is too long').waitFor();
    assert.deepEqual(page.errors, []);
  });

  test('on a phone, points drawn by finger and keyboard live in the address', async (t) => {
    const viewport = { width: 360, height: 740 };
    const { page, context } = await openStudio(t, { hash: '/playground?draw', viewport });
    await page.getByText('Training needs more points').waitFor();
    const plane = page.getByRole('application');
    await plane.scrollIntoViewIfNeeded();
    const [{ x, y }, touch] = [await plane.boundingBox(), await context.newCDPSession(page)];
    for (let i = 0; i < 8; i++) {
      const touchPoints = [{ x: x + 40, y: y + 30 + 25 * i }];
      await touch.send('Input.dispatchTouchEvent', { type: i ? 'touchMove' : 'touchStart', touchPoints });
    }
    await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await press(page, 'Orange');
    for (let i = 0; i < 8; i++) for (const key of ['ArrowRight', ' ']) await plane.press(key);
    await page.waitForFunction(() => globalThis.location.hash.includes('drawn=16.'));
    await page.reload();
    await page.getByText('16 of at most').waitFor();
    await press(page, 'Train');
    await stat(page, 'Training loss').getByText(/^0\.0/).waitFor();
    assert.ok((await page.evaluate('document.documentElement.scrollWidth')) <= 360);
    await expectAccessible(page);
    assert.deepEqual(page.errors, []);
  });
}
