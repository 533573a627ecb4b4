// A project keeps what it replaces, and says when it cannot. All of it runs where IndexedDB refuses Blobs.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { FULL } from '../support/extent.mjs';
import { unzip } from './camera.mjs';
import { expectAccessible, openStudio, openTab, startProject } from './harness.mjs';
import {
  answer,
  choose,
  downloadBy,
  goHome,
  markedTable,
  press,
  reloadSaved,
  saveStatus,
  step,
  train,
} from './steps.mjs';
import { fillStorage, refuseBlobs, storedRecords } from './storage.mjs';

test('a project loses nothing', async (t) => {
  const { page, context } = await openStudio(t);
  await context.addInitScript(refuseBlobs);
  await page.reload();
  const bench = page.locator('.wb-train');
  const toggle = (title) => bench.locator('summary', { hasText: title }).click();
  const field = (label) => bench.getByLabel(label, { exact: true });
  const runs = page.getByRole('group', { name: 'Runs' }).locator('tbody tr');
  const undo = (what) => press(page, `Undo: ${what}`);
  async function modelFile() {
    await step(page, 'Use').click();
    return (await downloadBy(page, 'Model file')).buffer;
  }
  async function expectInUse(number) {
    await step(page, 'Train').click();
    await toggle('Compare runs');
    await runs
      .filter({ hasText: `Run ${number}` })
      .getByText('In use')
      .waitFor();
    await toggle('Compare runs');
  }
  async function trainWith(settings) {
    await step(page, 'Train').click();
    await toggle('Settings');
    await press(page, 'Back to the defaults');
    for (const [label, value] of Object.entries(settings)) await field(label).fill(value);
    await press(page, 'Train again');
  }

  await startProject(page, 'table');
  await train(page);
  const good = await modelFile();

  await t.test('an unusable number stays as typed, with its reason, and nothing starts on it', async () => {
    await step(page, 'Train').click();
    await toggle('Settings');
    const [epochs, start] = [field('Epochs'), bench.locator('button.primary')];
    const before = await epochs.inputValue();
    const refused = {
      0: '1 or more',
      2.5: 'a whole number',
      '1,000': 'a whole number',
      many: 'a whole number',
      '': 'a whole number',
    };
    for (const [typed, reason] of Object.entries(refused)) {
      await epochs.fill(typed);
      await epochs.blur();
      await bench.getByRole('alert').getByText(`Enter ${reason}.`).waitFor();
      assert.equal(await epochs.inputValue(), typed);
      assert.ok((await start.isDisabled()) && (await step(page, 'Data').isDisabled()));
    }
    await epochs.pressSequentially('2000000');
    await toggle('Settings');
    await bench.getByRole('alert').getByText('Enter 1000000 or less.').waitFor();
    if (FULL) await expectAccessible(page);
    await field('Learning rate').fill('0,02');
    await reloadSaved(page);
    await step(page, 'Train').click();
    await toggle('Settings');
    assert.equal(await epochs.inputValue(), before, 'no part of the refused number is kept');
    assert.equal(await field('Learning rate').inputValue(), '0.02');
  });

  await t.test('a stopped run and a flagged one leave the model in use', async () => {
    await field('Epochs').fill('1000000');
    await page.getByLabel('End early').uncheck();
    await press(page, 'Train again');
    await page.waitForFunction(() => document.querySelector('.wb-train progress[max]')?.value > 0);
    await press(page, 'Stop');
    await bench.getByText(/The model of run 1 .* stays in use\. That of run 2/).waitFor();
    assert.deepEqual(await modelFile(), good);

    await trainWith({ 'Learning rate': '1e-9' });
    await bench.getByText(/The model of run 1 .* stays in use\. That of run 3/).waitFor();
    await bench.locator('.notice.warning').first().waitFor();
    await reloadSaved(page);
    assert.deepEqual(await modelFile(), good);
  });

  await t.test('any run’s model can be chosen, and that can be undone and redone after a reload', async () => {
    await step(page, 'Train').click();
    await press(page, 'Use the model of run 3');
    await expectInUse(3);
    const poor = await modelFile();
    assert.notDeepEqual(poor, good);
    await reloadSaved(page);
    await undo('use the model of run 3');
    await expectInUse(1);
    assert.deepEqual(await modelFile(), good);
    await reloadSaved(page);
    await press(page, 'Redo: use the model of run 3');
    await expectInUse(3);
    assert.deepEqual(await modelFile(), poor);
    await step(page, 'Train').click();
    await toggle('Compare runs');
    await press(runs.filter({ hasText: 'Run 1' }), 'Restore');
    await runs.filter({ hasText: 'Run 1' }).getByText('In use').waitFor();
    assert.deepEqual(await modelFile(), good);
  });

  let [exported, unsaved, latest] = [];
  await t.test('with storage full the bar says so, leaving asks first, and the export is whole', async () => {
    await saveStatus(page, 'Saved');
    await fillStorage(page);
    await trainWith({ Seed: '2' });
    await page.getByRole('button', { name: 'Undo: use the model of run 4' }).waitFor();
    await saveStatus(page, 'Not saved');
    unsaved = await modelFile();
    assert.notDeepEqual(unsaved, good);
    exported = (await downloadBy(page, 'Export project')).buffer;

    const address = page.url();
    assert.match(await answer(page, 'dismiss', () => goHome(page)), /^confirm: The latest changes are not saved/);
    await page.waitForURL(address);
    assert.match(await answer(page, 'dismiss', () => page.evaluate(() => location.reload())), /^beforeunload/);
    const second = await openTab(context, address);
    await press(second, 'Use it here');
    await second.getByText('not saved yet').waitFor();
    await second.close();

    await fillStorage(page, false);
    await press(page, 'Try again');
    await reloadSaved(page);
    assert.deepEqual(await modelFile(), unsaved);
  });

  await t.test('no picker lists an extension that iOS would drop, and a project file is imported', async () => {
    await step(page, 'Data').click();
    assert.equal(await page.locator('.drop-zone input').getAttribute('accept'), null);
    await choose(page, 'download.zip', exported);
    await page.getByRole('heading', { name: 'Penguins 2' }).waitFor();
    assert.deepEqual(await modelFile(), unsaved);
    await expectInUse(4);
  });

  await t.test('replaced data and its model come back, stay out of the export, and can be erased', async () => {
    const holdsSecret = (texts) => texts.some((text) => text.includes('SECRET'));
    const exportedBy = async (name) => Object.values(await unzip((await downloadBy(page, name)).buffer));
    for (const [index, mark] of ['SECRET', 'public'].entries()) {
      await step(page, 'Data').click();
      await choose(page, `${mark.toLowerCase()}.csv`, markedTable(mark));
      await page.getByRole('heading', { name: `${mark.toLowerCase()}.csv` }).waitFor();
      await trainWith({ Seed: '3' });
      await page.getByRole('button', { name: `Undo: use the model of run ${5 + index}` }).waitFor();
    }
    latest = await modelFile();
    await reloadSaved(page);
    await step(page, 'Data').click();
    await page.getByRole('heading', { name: 'public.csv' }).waitFor();
    await page.keyboard.press('Control+z');
    await page.keyboard.press('Control+z');
    await page.getByRole('heading', { name: 'secret.csv' }).waitFor();
    assert.ok(holdsSecret(await exportedBy('Export project')));
    await page.keyboard.press('Control+Shift+z');
    await page.keyboard.press('Control+Shift+z');
    await page.getByRole('heading', { name: 'public.csv' }).waitFor();
    assert.ok(!holdsSecret(await exportedBy('Export project')));
    await goHome(page);
    assert.ok(!holdsSecret(await exportedBy('Export Penguins 2')));

    await page.getByRole('link', { name: 'Penguins 2' }).click();
    assert.ok(holdsSecret(await storedRecords(page)));
    await answer(page, 'accept', () => press(page, 'Erase history'));
    await page.getByRole('button', { name: 'Undo', exact: true, disabled: true }).waitFor();
    await reloadSaved(page);
    assert.ok(!holdsSecret(await storedRecords(page)));
    assert.deepEqual(await modelFile(), latest);
  });

  await t.test('a deleted project comes back after a reload, until it is erased or 30 days pass', async () => {
    // On a slow device this tab is still closing the project, which is not another tab having it.
    if (FULL) {
      await page.evaluate(() => {
        const { postMessage } = Worker.prototype;
        Worker.prototype.postMessage = function (...message) {
          setTimeout(() => postMessage.apply(this, message), 2000);
        };
      });
    }
    await goHome(page);
    await press(page, 'Delete Penguins 2');
    await page.getByText('Deleted projects').waitFor();
    await page.reload();
    await press(page, 'Undo delete Penguins 2');
    await page.getByRole('link', { name: 'Penguins 2' }).click();
    assert.deepEqual(await modelFile(), latest);

    await goHome(page);
    await press(page, 'Delete Penguins');
    await answer(page, 'dismiss', () => press(page, 'Erase for good Penguins'));
    await fillStorage(page);
    assert.match(await answer(page, 'accept', () => press(page, 'Delete Penguins 2')), /too full.*Erase “Penguins 2”/);
    await page.getByText('Projects save themselves').waitFor();
    const now = Date.now();
    await page.clock.setFixedTime(now + 29 * 86_400_000);
    await page.reload();
    await page.getByRole('button', { name: 'Undo delete Penguins' }).waitFor();
    await page.clock.setFixedTime(now + 31 * 86_400_000);
    await page.reload();
    await page.getByText('Projects save themselves').waitFor();
    assert.deepEqual(await storedRecords(page), []);
  });

  assert.deepEqual(page.errors, []);
});
