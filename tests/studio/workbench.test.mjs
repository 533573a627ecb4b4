// The training step that all projects share, driven through the Table and Digits projects.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { root } from '../../tools/files.mjs';
import { FULL } from '../support/extent.mjs';
import { expectAccessible, openStudio, startProject } from './harness.mjs';

function controlsOf(page) {
  const bench = page.locator('.wb-train');
  return {
    press: (name) => bench.getByRole('button', { name, exact: true }).click(),
    toggle: (title) => bench.locator('summary', { hasText: title }).click(),
    fill: (label, value) => bench.getByLabel(label, { exact: true }).fill(String(value)),
    until: (status) => page.locator(`.wb-train[data-status="${status}"]`).waitFor(),
    see: (text) => bench.getByText(text).first().waitFor(),
    goTo: (step) => page.locator('.steps button', { hasText: step }).click(),
    stepsTaken: () => bench.locator('progress[max]').evaluate(({ value }) => value),
    reach: (step) => page.waitForFunction((n) => document.querySelector('.wb-train progress[max]')?.value >= n, step),
  };
}

test('the workbench', async (t) => {
  const { page } = await openStudio(t);
  const { press, toggle, fill, until, see, goTo, stepsTaken, reach } = controlsOf(page);
  const folder = await mkdtemp(join(tmpdir(), 'homegrad-workbench-'));
  t.after(() => rm(folder, { recursive: true }));
  const exported = async (name) => {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name, exact: true }).click(),
    ]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  };
  await startProject(page, 'table');
  await until('idle');

  await t.test('the editor shows shapes, and an error at its layer, which holds training back', async () => {
    await toggle('Layers');
    const rows = page.locator('.wb-layer');
    const train = page.locator('.wb-train button.primary');
    const main = page.getByRole('group', { name: 'Main path' });
    const add = async (list, type) => {
      await list.getByLabel('Type of layer').last().selectOption(type);
      await list.getByRole('button', { name: 'Add layer' }).last().click();
    };
    await rows.first().getByText('→ 3').waitFor();
    await main.getByLabel('units').first().fill('0');
    await rows.getByRole('alert').waitFor();
    await toggle('Layers');
    assert.equal(await main.getByLabel('units').first().inputValue(), '0', 'it is not put out of sight');
    assert.equal(await train.getAttribute('aria-disabled'), 'true');
    await main.getByLabel('units').first().fill('17');
    await rows.nth(1).getByText('→ 17').waitFor();

    await add(page, 'dense');
    await add(main, 'conv2d');
    const added = rows.filter({ has: page.locator('strong', { hasText: 'conv2d' }) });
    assert.match(await added.getByRole('alert').innerText(), /conv2d.*expects \[height, width, channels\]/);
    await rows.first().getByText('→ 32').waitFor();
    assert.equal(await train.getAttribute('aria-disabled'), 'true');

    await added.getByRole('button', { name: 'JSON' }).click();
    await page.locator('.wb-layer textarea').fill('{ "type": ');
    await see('This must be a JSON object');
    const block = { type: 'parallel', branches: [[{ type: 'dense', units: 5 }], [{ type: 'dense', units: 6 }]] };
    await page.locator('.wb-layer textarea').fill(JSON.stringify(block));
    await see('→ 11');

    await rows.first().getByRole('button', { name: 'Move down' }).click();
    await see('The last layer must give 3 for this data, but gives 32.');
    if (FULL) await expectAccessible(page);
    await press('Back to the defaults');
    await rows.first().getByText('→ 3', { exact: true }).waitFor();
    assert.equal(await train.getAttribute('aria-disabled'), 'false');
    await toggle('Layers');
  });

  await t.test('a run pauses, takes one step, and goes on from that step after a reload', async () => {
    await toggle('Settings');
    await fill('Epochs', 1e6);
    await page.getByLabel('End early').uncheck();
    await press('Train');
    await reach(20);
    await press('Pause');
    await until('paused');
    const step = await stepsTaken();
    await press('Step');
    await reach(step + 1);
    assert.equal(await stepsTaken(), step + 1);

    await page.reload();
    await until('paused');
    assert.equal(await stepsTaken(), step + 1);
    await press('Step');
    await reach(step + 2);
    assert.equal(await stepsTaken(), step + 2);
    await press('Continue');
    await reach(step + 20);
    if (FULL) {
      await page.reload();
      await until('training');
      await reach(step + 20);

      const beforeLeaving = await stepsTaken();
      await page.getByRole('link', { name: 'All projects' }).click();
      await page.getByRole('link', { name: 'Penguins' }).click();
      await until('training');
      assert.ok((await stepsTaken()) >= beforeLeaving);
    }
    await press('Stop');
    await page.locator('.wb-score').waitFor();
  });

  await t.test('advice cures a run that blew up, and the runs can be compared', async () => {
    await goTo('Train');
    await toggle('Settings');
    await fill('Epochs', 20);
    await page.getByLabel('Optimiser').selectOption('sgd');
    await fill('Learning rate', 1000);
    await press('Train again');
    await see('Training blew up.');
    await until('idle');
    await press('Apply the advice');
    await toggle('Compare runs');
    const rows = page.getByRole('group', { name: 'Runs' }).locator('tbody tr');
    await rows.nth(2).waitFor();
    const [cured, blown, stopped] = await rows.allInnerTexts();
    assert.match(cured, /Run 3\s+(9\d|100)\.\d%\s+(In use|Restore)\s+Finished\s+SGD/);
    assert.match(blown, /Run 2\s+–\s+Blew up\s+SGD\s+1,000/);
    assert.match(stopped, /Run 1\s.*Stopped/s);
    assert.ok(Number(await page.getByLabel('Learning rate').inputValue()) < 1000);
  });

  if (FULL) {
    await t.test('it shows the insides, the device, the profile and the kernels', async () => {
      await toggle('Inside the network');
      await page
        .getByRole('img', { name: /^Gradients: / })
        .first()
        .waitFor();
      const colors = await page.locator('.wb-filters canvas').evaluate((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
      assert.ok(colors > 20, `${colors} colours`);
      await toggle('Under the hood');
      await see('In use: WebAssembly');
      await press('Profile a step');
      const source = page.getByRole('group', { name: 'Generated source' });
      const slowest = await source.innerText();
      await page.getByLabel('Kernels').selectOption({ index: 1 });
      assert.notEqual(await source.innerText(), slowest);
      await press('Inspect this device');
      assert.match(await page.getByRole('group', { name: 'Device report' }).innerText(), /WebAssembly\s+Yes/);
      await expectAccessible(page);
    });
  }

  await t.test('the model and its report come back after a reload, and the exported script runs it', async () => {
    await press('See how it did');
    const score = await page.locator('.wb-score').innerText();
    await goTo('Use');
    const model = await readFile(await exported('Model file'));
    await page.reload();
    assert.equal(await page.locator('.wb-score').innerText(), score);
    await goTo('Use');
    assert.deepEqual(await readFile(await exported('Model file')), model);

    await mkdir(join(folder, 'node_modules'));
    await symlink(root, join(folder, 'node_modules/homegrad'), 'junction');
    const rows = join(root, 'dist/studio/samples/penguins.csv');
    const { stdout } = await promisify(execFile)(process.execPath, [await exported('Code'), rows]);
    assert.match(stdout, /^\[\s+'Adelie', 'Adelie'/);
  });

  assert.deepEqual(page.errors, []);
});

/** The main thread's tasks. `tdur` is its own processor time in microseconds, which other processes do not add to. */
async function tasksOf(browser, page, work) {
  await browser.startTracing(page, { categories: ['toplevel', 'blink.user_timing'] });
  await page.evaluate(() => void performance.mark('the page'));
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === 'the page');
  return traceEvents.filter((event) => event.pid === pid && event.tid === tid && event.tdur !== undefined);
}

if (FULL) {
  test('no task of the page takes more than 100 ms while a CNN trains', async (t) => {
    const { page, browser } = await openStudio(t);
    const { press, toggle, until, stepsTaken, reach } = controlsOf(page);
    await startProject(page, 'digits');
    await until('idle');
    await page.getByLabel('Network').selectOption('cnn');
    await toggle('Layers');
    await page.locator('.wb-layer strong', { hasText: 'conv2d' }).first().waitFor();
    await toggle('Layers');
    await toggle('Inside the network');
    const tasks = await tasksOf(browser, page, async () => {
      await press('Train');
      await reach(1);
      await page.locator('.wb-histogram').first().waitFor();
      await reach((await stepsTaken()) + 300);
    });
    const longest = (measure) => Math.round(tasks.reduce((most, task) => Math.max(most, task[measure]), 0) / 1000);
    t.diagnostic(
      `the longest of ${tasks.length} tasks: ${longest('tdur')} ms of work, ${longest('dur')} ms by the clock`,
    );
    assert.ok(tasks.length > 100, 'the trace holds the tasks of the page');
    assert.ok(longest('tdur') <= 100);
    assert.deepEqual(page.errors, []);
  });
}
