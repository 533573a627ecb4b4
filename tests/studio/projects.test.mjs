// Saved projects in the browser: those of version 1, two tabs, a full quota, and moving a project through its file.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

import { FULL } from '../support/extent.mjs';
import { unzip } from './camera.mjs';
import { expectAccessible, openStudio, openTab, startProject } from './harness.mjs';
import { answer, choose, downloadBy, goHome, markedTable, press, reloadSaved, step, train } from './steps.mjs';
import { plantDatabase, storedRecords } from './storage.mjs';

const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

async function rename(page, name) {
  await page.getByRole('button', { name: 'Rename' }).click();
  await page.getByLabel('Project name').fill(name);
  await page.keyboard.press('Enter');
}

test('a version 1 file opens with its model; one tab has it at a time; erasing leaves nothing', async (t) => {
  const { page, context } = await openStudio(t);
  await choose(page, 'penguins.homegrad', readFileSync(new URL('version-1.homegrad', import.meta.url)));
  await page.getByRole('link', { name: 'Penguins' }).click();
  await page.locator('.steps [aria-current]', { hasText: 'Results' }).waitFor();

  const second = await openTab(context, page.url());
  await second.getByText('open in another tab').waitFor();
  assert.equal(await second.locator('.steps').count(), 0);
  await rename(page, 'Birds');
  await press(second, 'Use it here');
  await heading(second, 'Birds');
  await page.getByText('open in another tab').waitFor();

  await goHome(page);
  await press(page, 'Delete Birds');
  await page.getByRole('alert').getByText('open in another tab').waitFor();
  assert.notDeepEqual(await storedRecords(page), []);
  assert.deepEqual(second.errors, []);
  await second.close();
  await press(page, 'Delete Birds');
  await page.getByText('Projects save themselves').waitFor();
  await answer(page, 'accept', () => press(page, 'Erase for good Birds'));
  await page.getByText('Deleted projects').waitFor({ state: 'detached' });
  assert.deepEqual(await storedRecords(page), []);

  await t.test('a version 1 database, of Blobs, opens whole', async () => {
    // A trained table with a second run paused at step 2,520, four photos, and two frames with one mark.
    const dump = JSON.parse(gunzipSync(readFileSync(new URL('version-1-database.json.gz', import.meta.url))));
    await plantDatabase(page, dump);
    await page.reload();
    await page.getByRole('link', { name: 'Photos' }).click();
    await page.waitForFunction(
      () => [...document.querySelectorAll('.photos-class img')].filter((image) => image.naturalWidth).length === 4,
    );
    await goHome(page);
    await page.getByRole('link', { name: 'Pose' }).click();
    await page.getByText('of 2').first().waitFor();
    await goHome(page);
    await page.getByRole('link', { name: 'Penguins' }).click();
    await page.getByText('Paused · Step 2,520').waitFor();

    // Opening has cost no file. The checkpoint alone is written anew.
    for (const [id, { name }] of dump.entries) {
      await goHome(page);
      const entries = Object.values(await unzip((await downloadBy(page, `Export ${name}`)).buffer));
      const held = entries.map((bytes) => bytes.toString('base64'));
      for (const [[owner, file], { base64 }] of dump.files) {
        if (owner === id && file !== 'workbench-checkpoint') assert.ok(held.includes(base64), file);
      }
      await page.getByRole('link', { name }).click();
    }

    await goHome(page);
    await page.getByRole('link', { name: 'Penguins' }).click();
    await press(page, 'Stop');
    await press(page, 'Use the model of run 2');
    await reloadSaved(page);
    await press(page, 'Undo: use the model of run 2');
    await step(page, 'Train').click();
    await page.getByText('The model of run 1 (Accuracy 98.6%) stays in use.').waitFor();
    await step(page, 'Results').click();
    await page.locator('.wb-score').getByText('98.6%').first().waitFor();
  });
  assert.deepEqual(page.errors, []);
});

if (FULL) {
  test('an exported project comes back with its model, and a damaged file is refused by name', async (t) => {
    const { page } = await openStudio(t);
    await startProject(page, 'table');
    await train(page);
    await step(page, 'Use').click();
    const model = await downloadBy(page, 'Model file');
    await goHome(page);
    await page.getByRole('link', { name: 'Penguins' }).waitFor();
    await rename(page, '企鹅');
    const { name, buffer } = await downloadBy(page, 'Export 企鹅');
    assert.match(name, /\.homegrad$|^download/);
    await choose(page, 'cut.homegrad', buffer.subarray(0, 2000));
    await page.getByRole('alert').getByText('cut.homegrad is damaged').waitFor();
    await expectAccessible(page);
    await choose(page, name, buffer);
    await page.getByRole('link', { name: '企鹅 2' }).click();
    await step(page, 'Use').click();
    assert.deepEqual((await downloadBy(page, 'Model file')).buffer, model.buffer);
    assert.deepEqual(page.errors, []);
  });

  test('a full quota is told, and the project saves once there is room', async (t) => {
    const { page, context, server } = await openStudio(t);
    const session = await context.newCDPSession(page);
    const limit = (quotaSize) => session.send('Storage.overrideQuotaForOrigin', { origin: server.url, quotaSize });
    await limit(200_000);
    await startProject(page, 'table', { sample: false });
    await page.locator('.drop-zone').waitFor();
    const large = markedTable('a') + markedTable('a').replace(/.*/, '').repeat(500);
    await choose(page, 'large.csv', large);
    await page.getByText('storage is full').first().waitFor();
    await limit(undefined);
    await choose(page, 'large.csv', large);
    await heading(page, 'large.csv');
    await reloadSaved(page);
    await page.getByText('40,080 rows').waitFor();
  });

  test('without locks, the tab that opened a project first is told that it is no longer saving', async (t) => {
    const { page, context } = await openStudio(t);
    await context.addInitScript(() => delete Navigator.prototype.locks);
    await page.reload();
    await startProject(page, 'table', { sample: false });
    await page.locator('.steps').waitFor();
    const second = await openTab(context, page.url());
    await rename(second, 'Second');
    await rename(page, 'First');
    await page.getByText('opened or deleted in another tab').waitFor();
    await second.reload();
    await heading(second, 'Second');
  });

  test('the language and the colours outlast a reload', async (t) => {
    const { page } = await openStudio(t, { viewport: { width: 390, height: 800 } });
    await press(page, 'Dark colours');
    await press(page, '中文');
    await page.reload();
    await heading(page, '我的项目');
    const seen = await page.evaluate(() => {
      const { lang, scrollWidth } = document.documentElement;
      return [lang, getComputedStyle(document.body).colorScheme, scrollWidth <= innerWidth];
    });
    assert.deepEqual(seen, ['zh-CN', 'dark', true]);
    await expectAccessible(page);
  });
}
