// What the tests of the Table and Series projects share.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';

import Papa from 'papaparse';

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export const goTo = (page, step) => page.locator('nav.steps').getByRole('button', { name: step }).click();

export const choose = (page, name, label) => page.getByRole('combobox', { name }).first().selectOption({ label });

export const drop = (page, name, text) =>
  page.locator('.drop-zone input').setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

/** Trains on the CPU, and gives the figures of the model and its two baselines. */
export async function train(page) {
  const training = page.locator('.wb-train');
  await training.getByText('Under the hood', { exact: true }).click();
  await training.locator('select:has(option[value="wasm"])').selectOption('wasm');
  await training.getByText('Under the hood', { exact: true }).click();
  await training.getByRole('button', { name: 'Train', exact: true }).click();
  return scores(page);
}

export async function scores(page) {
  await page.locator('.wb-score').waitFor();
  const [model, linear, trivial] = (await page.locator('.wb-score .stat-value').allTextContents()).map(parseFloat);
  return { model, linear, trivial };
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFile(await download.path());
}

export async function downloadedRows(page) {
  const { data, errors } = Papa.parse(String(await downloaded(page, 'Download CSV')).trim(), { header: true });
  assert.deepEqual(errors, []);
  return data;
}
