// What the tests of the Table and Series projects share.

import assert from 'node:assert/strict';

import Papa from 'papaparse';

import { downloadBy, press, step } from './steps.mjs';

export { press };

export const goTo = (page, name) => step(page, name).click();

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

export const downloaded = async (page, button) => (await downloadBy(page, button)).buffer;

export async function downloadedRows(page) {
  const { data, errors } = Papa.parse(String(await downloaded(page, 'Download CSV')).trim(), { header: true });
  assert.deepEqual(errors, []);
  return data;
}
