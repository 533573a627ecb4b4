// The studio's Pose project, with Chromium's fake camera.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { drawFigure } from '../../examples/data/figures.mjs';
import { png } from '../data/photos/support.mjs';
import { FULL } from '../support/extent.mjs';
import { give, trainBy, travel, watchCamera } from './camera.mjs';
import { expectAccessible, openStudio, startProject } from './harness.mjs';
import { downloadBy, press, reloadSaved, step } from './steps.mjs';

/** The marks on the frame that is shown, in hundredths of its width and height. */
const marks = (page) =>
  page
    .locator('.pose-area circle')
    .evaluateAll((dots) =>
      dots.map(({ cx, cy, ownerSVGElement: { viewBox } }) => [
        Math.round((100 * cx.baseVal.value) / viewBox.baseVal.width),
        Math.round((100 * cy.baseVal.value) / viewBox.baseVal.height),
      ]),
    );

test('joints are marked on camera frames, learned, followed and exported', async (t) => {
  const { page } = await openStudio(t, { camera: true });
  const running = await watchCamera(page);
  await startProject(page, 'pose', { sample: false });
  await page.getByLabel('Name of joint 1').fill('<b>nose');
  await press(page, 'Start the camera');
  for (const count of [1, 2]) {
    await press(page, 'Capture');
    await page.getByText(`Frame 1 of ${count}`).waitFor();
  }
  assert.equal(await running(), 1);

  const area = page.locator('.pose-area');
  const { width, height } = await area.boundingBox();
  await page.getByText('Click: <b>nose').waitFor();
  await area.click({ position: { x: 0.5 * width, y: 0.2 * height } });
  await press(page, 'Not visible');
  await area.click({ position: { x: 0.3 * width, y: 0.6 * height } });
  await page.getByText('This frame is done.').waitFor();
  assert.deepEqual(await marks(page), [
    [50, 20],
    [30, 60],
  ]);
  for (const key of 'PageDown Shift+ArrowUp Enter ArrowRight Enter Delete'.split(' ')) await area.press(key);
  assert.deepEqual(await marks(page), [
    [30, 55],
    [31, 55],
  ]);
  await expectAccessible(page);

  // A hidden joint stays hidden, so a drag moves the mark under it.
  await page.getByRole('button', { name: 'Remove frame 2' }).dblclick();
  await page.getByRole('button', { name: 'Remove <b>nose' }).dblclick();
  await reloadSaved(page);
  await watchCamera(page);
  await travel(page, 'Undo: remove <b>nose');
  await travel(page, 'Undo: remove frame 2');
  await press(page, 'Next');
  await press(page, 'Previous');
  await page.getByRole('button', { name: 'left_hand: not visible' }).waitFor();
  const at = (x, y) => ({ x: x * width, y: y * height });
  await area.dragTo(area, { sourcePosition: at(0.3, 0.6), targetPosition: at(0.4, 0.4) });
  assert.deepEqual(await marks(page), [
    [50, 20],
    [40, 40],
  ]);
  await press(page, 'Start the camera');
  await page.waitForFunction(() => globalThis.tracks.length > 0);

  await step(page, 'Train').click();
  await page.locator('.wb-train button.primary').click();
  await page.locator('.wb-train[data-status=training]').waitFor();
  assert.equal(await running(), 0);
  await press(page, 'Pause');
  await page.locator('.wb-train[data-status=paused]').waitFor();
  await press(page, 'Step');
  await expectAccessible(page);
  await press(page, 'Stop');
  await step(page, 'Results').click();
  await page.getByText('No frame could be held out').waitFor();
  await expectAccessible(page);

  await step(page, 'Use').click();
  await press(page, 'Start the camera');
  await page.locator('.pose-joint', { hasText: /<b>nose\d+%/ }).waitFor();
  await expectAccessible(page);
  assert.match((await downloadBy(page, 'Model file')).buffer.toString('latin1'), /keypoints.*nose|nose.*keypoints/);

  await t.test('projects of the first release are imported from Data, with their pictures and marks', async () => {
    const bring = (name) => give(page, [{ name, data: readFileSync(new URL(name, import.meta.url)) }]);
    await step(page, 'Data').click();
    await bring('version-1-photos.homegrad');
    await page.locator('.photos-class img').nth(3).waitFor();
    // It knows a photo again by its copy's bytes, so it must make them as it did: from the whole file.
    const data = readFileSync(new URL('../data/photos/fixtures/megapixel.jpg', import.meta.url));
    await give(page, [{ name: 'large.jpg', data }]);
    const stored = await page.locator('.photos-class img[src]').nth(4).elementHandle();
    const [copy, whole] = await stored.evaluate(
      async (image, bytes) => {
        const { readImage } = await import(new URL('lib/data.js', location.href).href);
        const { pixels } = await readImage(Uint8Array.from(bytes), { width: 224, height: 224, fit: 'cover' });
        const rgba = new Uint8ClampedArray(224 * 224 * 4).map((_, i) => (i % 4 === 3 ? 255 : pixels[i - (i >> 2)]));
        const context = new OffscreenCanvas(224, 224).getContext('2d', { willReadFrequently: true });
        context.putImageData(new ImageData(rgba, 224), 0, 0);
        const file = await context.canvas.convertToBlob({ type: 'image/jpeg', quality: 0.92 });
        await image.decode();
        return [image, await createImageBitmap(file)].map((picture) => {
          context.drawImage(picture, 0, 0);
          return context.getImageData(0, 0, 224, 224).data.join();
        });
      },
      [...data],
    );
    assert.ok(copy === whole);
    await bring('version-1-pose.homegrad');
    await page.getByText('Click: nose').waitFor();
    await reloadSaved(page);
    await page.locator('.pose-frames img').nth(1).waitFor();
    assert.deepEqual(await marks(page), [[25, 50]]);
  });
  assert.deepEqual(page.errors, []);
});

if (FULL) {
  test('dropped frames bring the points of their table, and a mark can be dragged', async (t) => {
    const { page } = await openStudio(t);
    await startProject(page, 'pose', { sample: false });
    await give(page, [
      ...[1, 2].map((seed) => ({ name: `${seed}.png`, data: png(drawFigure(seed).image) })),
      { name: '3.png', data: 'no picture' },
      { name: 'points.csv', data: 'image,joint,x,y\n1.png,tail,40,60\n2.png,tail,80,30\n4.png,tail,9,9\n' },
    ]);
    await page.getByText('2 files were skipped').waitFor();
    assert.equal(await page.getByLabel('Name of joint 1').inputValue(), 'tail');
    assert.deepEqual(await marks(page), [[25, 50]]);
    const area = page.locator('.pose-area');
    const { width, height } = await area.boundingBox();
    const at = (x, y) => ({ x: x * width, y: y * height });
    await area.dragTo(area, { sourcePosition: at(0.25, 0.5), targetPosition: at(0.4, 0.4) });
    assert.deepEqual(await marks(page), [[40, 40]]);
    assert.deepEqual(page.errors, []);
  });

  test('the sample learns with the defaults, and follows the moving figure', async (t) => {
    const { page } = await openStudio(t);
    await startProject(page, 'pose');
    await trainBy(page, 'Train');
    const error = parseFloat(await page.locator('.stat-value').first().textContent());
    assert.ok(error < 2.5, `${error}%`);
    await expectAccessible(page);
    await step(page, 'Use').click();
    await page.locator('.pose-skeleton circle').nth(10).waitFor();
    const [before] = await page
      .locator('.pose-skeleton circle')
      .evaluateAll((dots) => dots.map((dot) => dot.cx.baseVal.value));
    await page.waitForFunction(
      (x) => Math.abs(document.querySelector('.pose-skeleton circle')?.cx.baseVal.value - x) > 20,
      before,
    );
    await expectAccessible(page);
    await step(page, 'Data').click();
    await page.getByText('Frame 1 of 20').waitFor();
    await expectAccessible(page);
    assert.deepEqual(page.errors, []);
  });
}
