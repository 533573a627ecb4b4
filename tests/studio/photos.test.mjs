// The studio's Photos project, with Chromium's fake camera and no download.

import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

import { BACKBONES, madeUpWeights, png, stripeFiles, stripes, writeFiles } from '../data/photos/support.mjs';
import { FULL } from '../support/extent.mjs';
import { give, setEpochs, trainBy, travel, unzip, watchCamera, zipOf } from './camera.mjs';
import { expectAccessible, openStudio, startProject } from './harness.mjs';
import { downloadBy, press, reloadSaved, step } from './steps.mjs';

const classNames = (page) =>
  page.getByLabel('Name of the class').evaluateAll((inputs) => inputs.map(({ value }) => value));
const counted = (page, position, count) =>
  page.locator('.photos-class').nth(position).getByText(`${count} photos`, { exact: true }).waitFor();

test('photos go from a zip to a sorted folder and an exported model', async (t) => {
  const { page, requests, server } = await openStudio(t, { camera: true });
  const running = await watchCamera(page);
  await startProject(page, 'photos', { sample: false });
  const files = [
    ...stripeFiles(6).map((file) => ({ ...file, name: `train/${file.name}` })),
    { name: 'test/across/right.png', data: png(stripes('across', 20)) },
    { name: 'test/across/<b>wrong.png', data: png(stripes('down', 21)) },
    { name: 'train/down/broken.png', data: Buffer.from('no picture') },
    { name: '__MACOSX/train/down/._0.png', data: Buffer.from('no picture') },
  ];
  await give(page, [{ name: 'stripes.zip', data: await zipOf(files) }]);
  await page.getByText('1 file was skipped').waitFor();
  await page.getByText('stripes/train/down/broken.png').waitFor();
  assert.deepEqual(await classNames(page), ['across', 'down']);
  await Promise.all([counted(page, 0, 8), counted(page, 1, 6)]);
  await expectAccessible(page);

  await step(page, 'Train').click();
  await setEpochs(page, 60);
  await expectAccessible(page);
  await trainBy(page, 'Train');
  const mistake = page.locator('.photos-mistakes select');
  assert.equal(await mistake.getAttribute('aria-label'), 'Class of stripes/test/across/<b>wrong.png');
  await mistake.selectOption('down');
  await page.getByText('The data has changed').waitFor();
  await expectAccessible(page);
  if (FULL) {
    await trainBy(page, 'Train again');
    await page.getByText('It got every scored photo right.').waitFor();
  }

  await step(page, 'Use').click();
  await press(page, 'Start the camera');
  await page.locator('.camera-badge', { hasText: /^(across|down)$/ }).waitFor();
  const fresh = [png(stripes('down', 30)), png(stripes('across', 31)), png(stripes('down', 32))];
  const names = ['=1+1.png', 'a.png', '=1+1.png'];
  await give(
    page.locator('.photos-sort'),
    fresh.map((data, i) => ({ name: names[i], data })),
  );
  const csv = (await downloadBy(page, 'Download CSV')).buffer.toString().trim().split('\n');
  assert.deepEqual(
    csv.map((line) => line.split(',').slice(0, 2).join()),
    ['file,prediction', "'=1+1.png,down", "'=1+1.png,down", 'a.png,across'],
  );
  assert.deepEqual(await unzip((await downloadBy(page, 'Download folders (zip)')).buffer), {
    'down/=1+1.png': fresh[0],
    'down/=1+1 (2).png': fresh[2],
    'across/a.png': fresh[1],
  });
  await expectAccessible(page);
  assert.match((await downloadBy(page, 'Model file')).buffer.toString('latin1'), /photos/);

  assert.equal(await running(), 1);
  await step(page, 'Data').click();
  await counted(page, 1, 7);
  await page.waitForFunction(() => globalThis.tracks.every(({ readyState }) => readyState === 'ended'));
  assert.deepEqual(
    requests.filter(({ url }) => !url.replace(/^blob:/, '').startsWith(server.url)),
    [],
  );
  assert.deepEqual(page.errors, []);
});

test('photos keep their classes, what is removed comes back, and answers follow the model', async (t) => {
  const { page } = await openStudio(t, { camera: true });
  await startProject(page, 'photos', { sample: false });
  const zip = [{ name: 'stripes.zip', data: await zipOf(stripeFiles(6)) }];
  const first = page.locator('.photos-class').first();

  await t.test('an import that is cut off asks first, is named, and can be finished', async () => {
    // Photos are encoded in any order. Those of the second class never are, and the others take long enough to be shown.
    await page.evaluate(() => {
      const { prototype } = globalThis.OffscreenCanvas;
      const encode = prototype.convertToBlob;
      prototype.convertToBlob = async function (options) {
        const spread = (width, height) => {
          const reds = this.getContext('2d')
            .getImageData(0, 0, width, height)
            .data.filter((_, i) => i % 4 === 0);
          return Math.max(...reds) - Math.min(...reds);
        };
        if (this.width > 1) {
          const isAcross = spread(1, this.height) > spread(this.width, 1);
          await new Promise((resolve) => isAcross && setTimeout(resolve, 750));
        }
        return encode.call(this, options);
      };
    });
    await give(page, zip);
    await first.locator('img').first().waitFor();
    assert.equal(await page.getByText('Saved', { exact: true }).count(), 0);
    const asked = page.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.type()));
    await page.reload();
    assert.equal(await asked, 'beforeunload');
    await page.getByText(/cut off: add 12 photos from stripes.zip/).waitFor();
    await give(page, zip);
    await page.getByText(/(file was|files were) skipped/).waitFor();
    await Promise.all([counted(page, 0, 6), counted(page, 1, 6)]);
    await page.getByText('cut off').waitFor({ state: 'detached' });
  });

  await t.test('a double click removes one photo, and undo outlives a reload', async () => {
    await first.locator('li button').first().dblclick();
    await press(page, 'Remove the class down');
    await reloadSaved(page);
    await counted(page, 0, 5);
    await travel(page, 'Undo: remove the class down');
    await travel(page, 'Undo: remove stripes/across/5.png');
    await page.locator('.photos-class img').nth(11).waitFor();
  });

  await t.test('frames go to the class as it was typed, with no Enter', async () => {
    await press(page, 'Start the camera');
    const hold = page.locator('.photos-hold:enabled');
    await hold.waitFor();
    await page.getByLabel('Name of the class').first().fill('typed');
    await hold.hover();
    await page.mouse.down();
    await first.getByRole('img', { name: 'camera frame' }).nth(1).waitFor();
    await page.mouse.up();
    await page.locator('.camera-badge:empty').waitFor({ state: 'attached' });
    assert.deepEqual(await classNames(page), ['typed', 'down']);
    await travel(page, 'Undo: record typed');
    await counted(page, 0, 6);
  });

  await t.test('the class to record stays chosen when another goes or comes back', async () => {
    const target = page.getByLabel('Class to record');
    const chosen = () => target.evaluate((select) => select.selectedOptions[0].text);
    await press(page, 'Add a class');
    await target.selectOption({ label: 'down' });
    await press(page, 'Remove the class typed');
    await page.locator('.photos-class').nth(2).waitFor({ state: 'detached' });
    assert.equal(await chosen(), 'down');
    await travel(page, 'Undo: remove the class typed');
    await travel(page, 'Undo: add a class');
    assert.equal(await chosen(), 'down');
  });

  await t.test('training photos are marked on Use, and another model answers again', async () => {
    await step(page, 'Train').click();
    await setEpochs(page, 1);
    await trainBy(page, 'Train');
    await step(page, 'Data').click();
    await page.getByLabel('Name of the class').first().fill('across');
    await step(page, 'Train').click();
    await trainBy(page, 'Train again');
    await step(page, 'Use').click();
    await give(page.locator('.photos-sort'), [...zip, { name: 'new.png', data: png(stripes('down', 40)) }]);
    await page.getByText('The model was trained on 10 of these photos').waitFor();
    const answers = async () => (await downloadBy(page, 'Download CSV')).buffer.toString().trim().split('\n');
    assert.match((await answers())[0], /p\(across\),p\(down\),trained on$/);

    await travel(page, 'Undo: use the model of run 2');
    await page.getByText('The data has changed').waitFor();
    const [header, ...rows] = await answers();
    assert.match(header, /p\(down\),p\(typed\),trained on$/);
    for (const [, label, confidence, down, typed] of rows.map((row) => row.split(','))) {
      assert.equal({ down, typed }[label], confidence);
    }
    await travel(page, 'Undo: rename typed to across');
    await page.getByText('The data has changed').waitFor({ state: 'detached' });
  });
  assert.deepEqual(page.errors, []);
});

if (FULL) {
  test('classes are recorded by pointer and by keyboard, and survive a reload', async (t) => {
    const { page } = await openStudio(t, { camera: true });
    await startProject(page, 'photos', { sample: false });
    await press(page, 'Start the camera');
    const hold = page.locator('.photos-hold:enabled');
    const recorded = (position) => page.locator('.photos-class').nth(position).locator('li').nth(4).waitFor();
    await hold.hover();
    await page.mouse.down();
    await recorded(0);
    await page.mouse.up();
    await page.locator('.camera-badge:empty').waitFor({ state: 'attached' });
    await page.getByLabel('Class to record').selectOption({ label: 'Class 2' });
    await hold.focus();
    await page.keyboard.down('Space');
    await recorded(1);
    await page.keyboard.up('Space');
    await page.locator('.camera-badge:empty').waitFor({ state: 'attached' });

    const name = page.getByLabel('Name of the class').first();
    for (const typed of ['Class 2', '<i>wave']) {
      await name.fill(typed);
      await name.press('Enter');
      assert.equal(await name.inputValue(), typed === 'Class 2' ? 'Class 1' : typed);
    }
    await expectAccessible(page);
    await step(page, 'Train').click();
    await setEpochs(page, 2);
    await trainBy(page, 'Train');
    await page.getByText('Score on the training photos').waitFor();
    await reloadSaved(page);
    await page.locator('.photos-bars').getByText('<i>wave').waitFor();
    assert.deepEqual(page.errors, []);
  });

  test('a refused or missing camera is explained', async (t) => {
    const { page } = await openStudio(t);
    await startProject(page, 'photos', { sample: false });
    for (const [name, text] of [
      ['NotAllowedError', 'The camera is blocked'],
      ['NotFoundError', 'No camera was found'],
      ['NotReadableError', 'could not be started'],
    ]) {
      await page.evaluate((name) => {
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', name));
      }, name);
      await press(page, 'Start the camera');
      await page.getByRole('alert').getByText(text).waitFor();
    }
    await give(page, [{ name: 'cut.zip', data: 'PK' }]);
    await page.getByText('cut.zip cannot be unzipped').waitFor();
    assert.deepEqual(page.errors, []);
  });

  test('a backbone is fetched only when asked for, and one from a file trains on folders', async (t) => {
    const folder = writeFiles(mkdtempSync(join(tmpdir(), 'photos-')), stripeFiles(5));
    t.after(() => rmSync(folder, { recursive: true }));
    const { page, context } = await openStudio(t);
    const asked = [];
    await context.route('https://huggingface.co/**', (route) => {
      asked.push(route.request().url());
      return route.fulfill({ body: 'other bytes', headers: { 'access-control-allow-origin': '*' } });
    });
    await startProject(page, 'photos', { sample: false });
    await page.locator('input[webkitdirectory]').setInputFiles(folder);
    await counted(page, 1, 5);
    await step(page, 'Train').click();
    await page.locator('.wb-train').waitFor();
    assert.deepEqual(asked, []);
    await press(page, 'Download a pretrained one (10 MB)');
    await page.getByText('other bytes than the published weights').waitFor();
    assert.equal(asked.length, 1);

    const takeBackbone = async () => {
      await give(page, [{ name: 'model.safetensors', data: await madeUpWeights(BACKBONES[0]).arrayBuffer() }]);
      await page.getByText(`Pretrained: timm/${BACKBONES[0]}`).waitFor();
    };
    await takeBackbone();
    await trainBy(page, 'Train');
    await step(page, 'Train').click();
    await press(page, 'Train from scratch instead');
    await takeBackbone();
    await step(page, 'Use').click();
    await page.locator('.photos-sort').waitFor();
    assert.equal(await page.getByText('The data has changed').count(), 0, 'it is the same backbone again');
    assert.ok((await downloadBy(page, 'ONNX')).buffer.length > 5e6, 'the export holds the backbone');
    assert.deepEqual(page.errors, []);
  });

  test('the sample learns its shapes with the defaults', async (t) => {
    const { page } = await openStudio(t);
    await startProject(page, 'photos');
    await trainBy(page, 'Train');
    const accuracy = parseFloat(await page.locator('.wb-score .stat-value').first().textContent());
    assert.ok(accuracy >= 85, `${accuracy}%`);
    await expectAccessible(page);
    await step(page, 'Use').click();
    await press(page, 'Try new shapes');
    await page.locator('.photos-sort h3', { hasText: 'star' }).waitFor();
    await expectAccessible(page);
    assert.deepEqual(page.errors, []);
  });
}
