// What the tests of federations do on the studio's screens.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { startFederate } from '../federation/harness.mjs';
import { scratchFolder } from '../support/scratch.mjs';
import { choose, press } from './steps.mjs';

/** A real coordinator of that task, which by default stays when its rounds are over. */
export function coordinate(t, task, flags = ['--stay']) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'task.json'), JSON.stringify(task));
  return startFederate(t, ['task.json', ...flags], { cwd });
}

/** Waits for a phase. If the page has failed instead, it says why at once. */
export async function reach(page, phase) {
  await page.locator(`[data-phase="${phase}"], [data-phase="failed"]`).waitFor();
  if (phase !== 'failed' && (await page.locator('[data-phase="failed"]').count()) > 0) {
    throw new Error(`expected the phase ${phase}, but the page says: ${await page.locator('main').innerText()}`);
  }
}

export async function pick(page, csv, name = 'ours.csv') {
  await page.locator('.drop-zone').waitFor();
  await choose(page, name, csv);
  await page.getByRole('status').filter({ hasText: name }).waitFor();
}

export async function agree(page, { name, backend = 'wasm' }) {
  await page.getByLabel('Your name').fill(name);
  await page.getByText('Advanced').click();
  await page.getByLabel('Back end').selectOption(backend);
  await press(page, 'Agree and join');
}

/** The figure under a label. */
export const stat = (page, label) =>
  page.locator('.stat', { has: page.getByText(label, { exact: true }) }).locator('.stat-value');

/** The organiser's list, as rows of cells. */
export const roster = (page) =>
  page
    .locator('.together-participants tbody tr')
    .evaluateAll((rows) => rows.map((row) => Array.from(row.cells, (cell) => cell.textContent)));
