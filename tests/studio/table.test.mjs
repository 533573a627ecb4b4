// The studio's Table project, from a file to predictions and an exported model.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { predict } from '../../dist/data.js';
import { loadModel } from '../../dist/index.js';
import { zip } from '../data/table/reading/files.mjs';
import { caseFile } from '../support/command-line.mjs';
import { FULL } from '../support/extent.mjs';
import { expectAccessible, openStudio, startProject } from './harness.mjs';
import { choose, downloaded, downloadedRows, drop, goTo, press, scores, train } from './sheets.mjs';
import { choose as chooseFile, downloadBy, reloadSaved } from './steps.mjs';

const NEW_PENGUINS = `tag;sex;island;body_mass_g;flipper_length_mm;bill_depth_mm;bill_length_mm
007;female;Dream;3500;192;17,9;46,5
=1+1;;Ross;5700;230;16,3;50
`;

test('the penguins go from the sample to predictions and a model file', async (t) => {
  const { page } = await openStudio(t);
  await startProject(page, 'table');
  const { model, linear, trivial } = await train(page);
  assert.ok(model > 93 && linear > 93 && trivial < 50, `${model}, ${linear}, ${trivial}`);
  for (const name of ['ROC curves', 'Calibration', 'Confusion matrix'])
    await page.getByRole('heading', { name }).waitFor();
  assert.equal(await page.locator('.wb-bars li > :first-child').first().textContent(), 'bill_length_mm');
  await expectAccessible(page);

  await page.emulateMedia({ media: 'print' });
  const printed = await page.locator('body').innerText();
  assert.match(
    printed,
    /penguins\.csv, 344 rows[^]*Split at random · The rows are held out at random[^]*Log loss[^]*Calibration/,
  );
  assert.doesNotMatch(printed, /Print a report|Results/);
  await page.emulateMedia({ media: 'screen' });

  await goTo(page, 'Use');
  await choose(page, 'island', 'Biscoe');
  const gentoo = { bill_length_mm: 50, bill_depth_mm: 15, flipper_length_mm: 225, body_mass_g: 5600 };
  for (const [name, value] of Object.entries(gentoo)) await page.getByLabel(name).fill(String(value));
  await page.locator('.sheet-answer .stat-value', { hasText: 'Gentoo' }).waitFor();

  await page.getByLabel('body_mass_g').fill('5600000');
  await page.locator('.sheet-answer').getByText('A value is far outside what was learnt').waitFor();

  const [header, first, second] = NEW_PENGUINS.split('\n');
  await drop(page, 'gaps.csv', [header, first, ';;;;;;', second.replace('5700', '5700000')].join('\n'));
  await page.getByRole('row').nth(3).getByText('outside what was learnt').waitFor();
  assert.deepEqual(
    (await downloadedRows(page)).map(({ tag, outside }) => [tag, outside]),
    [
      ['007', 'false'],
      ['', 'false'],
      ["'=1+1", 'true'],
    ],
  );

  await drop(page, 'new.csv', NEW_PENGUINS);
  await page.getByText('2 predictions for new.csv').waitFor();
  await page.getByText('A category is new to the model').waitFor();
  const rows = await downloadedRows(page);
  assert.deepEqual(
    rows.map(({ prediction, tag, bill_depth_mm }) => [prediction, tag, bill_depth_mm]),
    [
      ['Chinstrap', '007', '17,9'],
      ['Gentoo', "'=1+1", '16,3'],
    ],
  );
  await expectAccessible(page);

  const saved = await loadModel(await downloaded(page, 'Model file'), { backend: 'wasm' });
  t.after(() => saved.dispose());
  const { probabilities } = await predict(saved, new Blob([NEW_PENGUINS]));
  assert.ok(Math.abs(probabilities[1] - rows[0].probability_Chinstrap) < 1e-3);
  assert.deepEqual(page.errors, []);
});

/** Dates that read either way, a name in markup, and a column that leaks the price. */
function sales() {
  const rows = Array.from({ length: 144 }, (_, i) => {
    const [area, floor] = [30 + ((i * 37) % 90), (i * 7) % 5];
    const price = 2000 * area + 30_000 * floor + ((i * 7919) % 5000);
    return [`${1 + (i % 12)}/${1 + Math.floor(i / 12)}/2024`, area, floor, price / 50, price];
  });
  return ['sold,<b>area</b>,floor,tax,price', ...rows].join('\n');
}

if (FULL) {
  test('an ambiguous file is settled, its columns are overruled, and it all survives a reload', async (t) => {
    const { page } = await openStudio(t);
    await startProject(page, 'table', { sample: false });
    await drop(page, 'sales.csv', sales());
    await page.getByRole('alert').getByText('dateOrder').waitFor();
    await expectAccessible(page);
    await choose(page, 'Order of dates', 'Day first: 31/12/2024');
    await page.getByText('2024-01-01 to 2024-12-12').waitFor();
    await page.getByText('A column gives the answer away').waitFor();
    await expectAccessible(page);
    await press(page, 'Leave it out');
    await choose(page, 'Type of floor', 'Category');
    await page.getByText('5 different').waitFor();
    await choose(page, 'Rows to test on', 'The latest rows');

    await drop(page, 'broken.xlsx', 'PK\x03\x04 and nothing else');
    await page.getByRole('alert').waitFor();
    await press(page, 'Go to training');
    await page.locator('.wb-train').waitFor();
    await expectAccessible(page);
    const before = await train(page);
    assert.ok(before.model < before.trivial / 4, JSON.stringify(before));
    await page.getByText(/The latest \d+ rows by sold/).waitFor();
    const used = await page.locator('.wb-bars li > :first-child').allTextContents();
    assert.deepEqual(used, ['<b>area</b>', 'floor', 'sold']);
    await expectAccessible(page);

    await page.reload();
    assert.deepEqual(await scores(page), before);
    await goTo(page, 'Use');
    await drop(page, 'later.csv', 'sold,<b>area</b>,floor,price\n1/2/2024,50,1,132000\n3/4/2024,100,2,262000\n');
    const [first, second] = await downloadedRows(page);
    assert.ok(Math.abs(first.prediction - 132_000) < 15_000 && Math.abs(second.prediction - 262_000) < 15_000);
    assert.ok((await scores(page)).model < 15_000);

    // A change costs no model.
    await goTo(page, 'Data');
    await choose(page, 'Column to predict', 'floor');
    await page.getByText('The model in use learned from sales.csv').waitFor();
    const results = page.locator('nav.steps').getByRole('button', { name: 'Results' });
    await press(page, 'Go to training');
    await page.locator('.wb-train').waitFor();
    assert.ok(await results.isEnabled());
    assert.deepEqual(page.errors, []);
  });
}

test('replaced data, changed settings and new runs lose nothing, and no seen row is scored', async (t) => {
  const line = (i, shift = 0) => `${i + shift},${i % 4},NA,${(i * 37) % 101},${(i * 37) % 101 > 50 ? 'big' : 'small'}`;
  const file = (lines) => ['age,floor,region,size,label', ...lines].join('\n');
  const known = Array.from({ length: 120 }, (_, i) => line((i * 7) % 120, 0.5));
  const fresh = Array.from({ length: 30 }, (_, i) => line(i, 0.25));
  const { page } = await openStudio(t);
  const stale = page.getByText('The model in use learned from first.csv');
  const typeOfFloor = () => page.getByRole('combobox', { name: 'Type of floor' }).inputValue();
  await startProject(page, 'table', { sample: false });
  await drop(page, 'first.csv', file(known));
  await choose(page, 'Type of floor', 'Category');
  await page.getByText('0, 1, 2, 3').waitFor();
  await press(page, 'Go to training');
  const first = await train(page);

  await goTo(page, 'Data');
  await choose(page, 'Share to test on', '50%');
  await stale.waitFor();
  await choose(page, 'Share to test on', '20%');
  await press(page, 'Go to training');
  await page.getByRole('button', { name: 'Train again' }).waitFor();
  assert.equal(await stale.count(), 0);

  await goTo(page, 'Use');
  await drop(page, 'again.csv', file(known.toReversed()).replaceAll('.5,', '.50,').replaceAll('big', 'small'));
  await page.getByText(/120 of this file’s 120 rows match.* too few new rows/).waitFor();
  assert.equal(await page.locator('.wb-score').count(), 0);
  await drop(page, 'mixed.csv', file([...known.slice(0, 50), ...fresh]));
  await page.getByText(/50 of this file’s 80 rows match.* leaves them out/).waitFor();
  await page.locator('.wb-score').getByText(/\b30 /).first().waitFor();
  await page.getByLabel('size').fill('12o');
  await page.getByText('The answer waits').waitFor();
  assert.equal(await page.locator('.sheet-answer .stat-value').count(), 0);
  await page.getByLabel('size').fill('');
  await page.locator('.sheet-answer .stat-value').waitFor();

  await goTo(page, 'Data');
  await drop(page, 'second.csv', file([...known, ...fresh]).replaceAll('big', 'tall'));
  await stale.waitFor();
  assert.equal(await typeOfFloor(), 'category');
  await press(page, 'Go to training');
  await press(page, 'Train again');
  await page.getByText('second.csv, 150 rows').waitFor();

  // The answers on show are those of the model in use.
  await goTo(page, 'Use');
  await drop(page, 'fresh.csv', file(fresh));
  assert.ok('probability_tall' in (await downloadedRows(page))[0]);
  await page.getByRole('button', { name: /^Undo/ }).click();
  await page.getByRole('columnheader', { name: 'probability_big' }).waitFor();
  assert.ok((await downloadedRows(page)).every(({ prediction }) => prediction !== 'tall'));

  await reloadSaved(page);
  assert.deepEqual(await scores(page), first);
  await page.getByText('first.csv, 120 rows').waitFor();
  await goTo(page, 'Data');
  await page.getByRole('button', { name: /^Undo: replace first.csv with second.csv/ }).click();
  await page.getByText('120 rows, 5 columns').waitFor();
  assert.deepEqual([await typeOfFloor(), await stale.count()], ['category', 0]);

  const { name, buffer } = await downloadBy(page, 'Export project');
  const address = page.url();
  await drop(page, name, buffer);
  await page.waitForURL((url) => url.href !== address);
  assert.deepEqual(await scores(page), first);
  assert.deepEqual(page.errors, []);
});

test('a stored project whose first row of words was taken as its names still has those columns', async (t) => {
  const { page } = await openStudio(t);
  const file = { name: 'words.csv', storedAs: 'data-1' };
  const state = { version: 1, read: {}, file, setup: { target: 'yes', ignore: ['mid'] } };
  const files = [{ name: file.storedAs, type: '', fileName: file.name }];
  const project = JSON.stringify({
    format: 'homegrad-project',
    version: 1,
    kind: 'table',
    name: 'Words',
    state,
    files,
  });
  const data = readFileSync(caseFile('no-header-words.csv'));
  await chooseFile(page, 'words.homegrad', await zip({ 'project.json': project, 'files/0': data }));
  await page.getByRole('link', { name: 'Words' }).click();
  await goTo(page, 'Data');
  await page.getByText('58 rows, 4 columns').waitFor();

  await t.test('the readers that load on demand work in a page, and a refusal is shown', async () => {
    const parquet = new URL('../data/table/reading/samples/zstd.parquet', import.meta.url);
    for (const [name, shown, path = caseFile(name)] of [
      ['zstd.parquet', '3 rows, 10 columns', parquet],
      ['table-gbk.csv', '住宅'],
      ['health-export.xml', 'the file is XML'],
      ['watch-activities.csv', '0:16:48 to 1:32:34'],
    ]) {
      await drop(page, name, readFileSync(path));
      await page.getByText(shown).first().waitFor();
    }
    assert.deepEqual(page.errors, []);
  });
});
