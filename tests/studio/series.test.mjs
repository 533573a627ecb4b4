// The studio's Series project, from a log to a forecast or classes, and an exported model.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { loadModel } from '../../dist/index.js';
import { caseFile } from '../support/command-line.mjs';
import { FULL } from '../support/extent.mjs';
import { expectAccessible, openStudio, startProject } from './harness.mjs';
import { choose, downloaded, downloadedRows, drop, goTo, press, train } from './sheets.mjs';

/** What the chart's legend gives at its middle, by line. */
async function valuesAtMiddle(page) {
  await page.locator('.u-over').hover();
  await page.locator('.u-series .u-value', { hasText: /\d/ }).last().waitFor();
  const cells = await page
    .locator('.u-series')
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
  return Object.fromEntries(cells);
}

test('the weather goes from the sample to a forecast and a model file', async (t) => {
  const { page, server } = await openStudio(t);
  await startProject(page, 'series');
  const { model, trivial } = await train(page);
  assert.ok(model < trivial, `${model} against ${trivial}`);

  // The chart's truth is that of its date, and the last value is that of three days before.
  await choose(page, 'Distance of the forecast', '3 steps ahead');
  const shown = await valuesAtMiddle(page);
  const days = (await (await fetch(`${server.url}samples/weather.csv`)).text())
    .split('\n')
    .map((line) => line.split(','));
  const date = new Date(`${shown.date.split(' ')[0]} UTC`).toISOString().slice(0, 10);
  const day = days.findIndex(([first]) => first === date);
  assert.deepEqual([shown.Truth, shown['Last value']].map(Number), [days[day][2], days[day - 3][2]].map(Number));
  assert.notEqual(shown['Linear baseline'], shown['Last value']);
  assert.ok(Math.abs(shown['Linear baseline'] - shown.Model) < 2);
  if (FULL) await expectAccessible(page);

  await goTo(page, 'Use');
  await press(page, 'Try it on this project’s file');
  const rows = await downloadedRows(page);
  assert.deepEqual(
    rows.map((row) => row.date),
    ['2016-01-01', '2016-01-02', '2016-01-03'],
  );
  assert.ok(rows.every(({ prediction }) => prediction > 2 && prediction < 13));
  if (FULL) await expectAccessible(page);

  const saved = await loadModel(await downloaded(page, 'Model file'), { backend: 'wasm' });
  t.after(() => saved.dispose());
  assert.equal(saved.preprocessing.plan.horizon, 3);

  // The library finds the columns of time and the groups, and a chart is on the file's own clock.
  await goTo(page, 'Data');
  const replace = (name) => drop(page, name, readFileSync(caseFile(name)));
  await replace('two-group-columns.csv');
  await page.getByRole('option', { name: 'Automatic: store, item' }).waitFor({ state: 'attached' });
  await choose(page, /^Recording$/, '2, nuts');
  await replace('weekdays-east-of-utc.csv');
  await page.getByText('2023-01-02 to 2023-12-15').waitFor();
  await page.getByText('steps of 1 weekday').waitFor();
  await page.getByRole('combobox', { name: /^Recording$/ }).waitFor({ state: 'detached' });
  assert.match((await valuesAtMiddle(page)).date, /12:00:00\sAM$/);
  await replace('date-and-time-columns.csv');
  await page.getByRole('img', { name: /^sales, Date, Time/ }).waitFor();
  assert.deepEqual(page.errors, []);
});

if (FULL) {
  test('simulated motion is classified, and so is a new log', async (t) => {
    const { page } = await openStudio(t);
    await startProject(page, 'series', { sample: false });
    await press(page, 'Classify motion');
    await page.getByText('The model sees 32 steps').waitFor();
    await page.getByRole('img', { name: /cycling, resting, running, walking/ }).waitFor();
    await expectAccessible(page);
    await press(page, 'Go to training');
    const { model, trivial } = await train(page);
    assert.ok(model > 80 && trivial < 40, `${model} against ${trivial}`);
    await page.getByText('Whole recordings').waitFor();
    await expectAccessible(page);

    await goTo(page, 'Use');
    const still = (steps) =>
      ['seconds,x,y,z', ...Array.from({ length: steps }, (_, i) => `${i / 20},1,0,9.7`)].join('\n');
    await drop(page, 'short.csv', still(10));
    await page.getByRole('alert').getByText('the model needs 32 steps').waitFor();
    await drop(page, 'still.csv', still(60));
    const rows = await downloadedRows(page);
    assert.deepEqual(
      rows.map(({ prediction }) => prediction),
      new Array(29).fill('resting'),
    );
    await expectAccessible(page);
    assert.ok((await downloaded(page, 'ONNX')).length > 1000);
    assert.deepEqual(page.errors, []);
  });
}

test('with two recordings a class, every class is scored, and on Use only new steps are', async (t) => {
  const recording = (name, beat, seed) =>
    Array.from({ length: 100 }, (_, i) => {
      const x = Math.sin(i * beat + seed) + 0.2 * Math.sin(i * i * seed);
      return `${name},${i},${x.toFixed(3)},${beat > 1 ? 'run' : beat > 0.5 ? 'walk' : 'sway'}`;
    });
  const log = (lines) => ['recording,seconds,x,activity', ...lines].join('\n');
  const known = [0.2, 0.2, 0.8, 0.8, 2, 2].flatMap((beat, i) => recording(`r${i}`, beat, i + 1));
  const { page } = await openStudio(t);
  await startProject(page, 'series', { sample: false });
  await drop(page, 'log.csv', log(known));

  await page.getByText('Windows and split').click();
  const [window, next] = [
    page.getByLabel('Steps that the model sees'),
    page.getByRole('button', { name: 'Go to training' }),
  ];
  await window.fill('2.5');
  await page.getByText('Enter a whole number.').waitFor();
  assert.ok(await next.isDisabled());
  await window.fill('16');
  await page.getByText('The model sees 16 steps').waitFor();
  await next.click();
  const { trivial } = await train(page);
  assert.ok(trivial > 20 && trivial < 45, `one class is ${trivial}% of the test`);

  await goTo(page, 'Use');
  const renamed = known.slice(0, 200).map((line) => `other ${line}`);
  await drop(page, 'mixed.csv', log([...renamed, ...recording('new', 0.8, 9), ...recording('newer', 2, 10)].reverse()));
  await page.getByText(/200 of this file’s 400 rows match.* leaves them out/).waitFor();
  await page
    .locator('.wb-score')
    .getByText(/\b170 /)
    .first()
    .waitFor();
  assert.deepEqual(page.errors, []);
});
