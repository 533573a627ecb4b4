// The studio's Table project, from a file to predictions and an exported model.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { predict } from '../../dist/data.js';
import { loadModel } from '../../dist/index.js';
import { FULL } from '../support/extent.mjs';
import { expectAccessible, openStudio, startProject } from './harness.mjs';
import { choose, downloaded, downloadedRows, drop, goTo, press, scores, train } from './sheets.mjs';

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
  assert.match(printed, /penguins\.csv, 344 rows[^]*Log loss[^]*Calibration/);
  assert.doesNotMatch(printed, /Print a report|Results/);
  await page.emulateMedia({ media: 'screen' });

  await goTo(page, 'Use');
  await choose(page, 'island', 'Biscoe');
  const gentoo = { bill_length_mm: 50, bill_depth_mm: 15, flipper_length_mm: 225, body_mass_g: 5600 };
  for (const [name, value] of Object.entries(gentoo)) await page.getByLabel(name).fill(String(value));
  await page.locator('.sheet-answer .stat-value', { hasText: 'Gentoo' }).waitFor();

  await drop(page, 'new.csv', NEW_PENGUINS);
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

    // A change costs the model only when the user goes on to train.
    await goTo(page, 'Data');
    await choose(page, 'Column to predict', 'floor');
    await page.getByText('Going to training discards it').waitFor();
    const results = page.locator('nav.steps').getByRole('button', { name: 'Results' });
    assert.ok(await results.isEnabled());
    await press(page, 'Go to training');
    await page.locator('.wb-train').waitFor();
    assert.ok(await results.isDisabled());
    assert.deepEqual(page.errors, []);
  });
}
