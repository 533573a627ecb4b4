// What the tests of the studio's shell do on its screens.

import { readFile } from 'node:fs/promises';

export const press = (page, name) => page.getByRole('button', { name, exact: true }).first().click();

export const step = (page, name) => page.locator('.steps').getByRole('button', { name });

/** Presses Train, and waits for the results. */
export async function train(page) {
  await page.locator('button.primary', { hasText: /^Train$/ }).click();
  await page.locator('.steps [aria-current]', { hasText: 'Results' }).waitFor();
}

/** Presses a button, and gives the file that it hands over. */
export async function downloadBy(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
}

export const choose = (page, name, contents) =>
  page
    .locator('input[type=file]')
    .first()
    .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(contents) });

/** A table whose last column follows from its first, with `mark` in a header and in the labels. */
export function markedTable(mark) {
  const rows = Array.from({ length: 80 }, (_, i) => `${(i * 37) % 41},${(i * 7) % 13},${mark}${(i * 37) % 41 > 20}`);
  return [`size,${mark},label`, ...rows].join('\n');
}

export const goHome = (page) => page.getByRole('link', { name: 'All projects' }).click();

/** Waits until the bar says just that. */
export const saveStatus = (page, text) => page.locator('.save-status').getByText(text, { exact: true }).waitFor();

export async function reloadSaved(page) {
  await saveStatus(page, 'Saved');
  await page.reload();
}

/** Does `act`, answers the question that it raises, and gives that question's type and message. */
export async function answer(page, reply, act) {
  const asked = page.waitForEvent('dialog').then(async (dialog) => {
    await dialog[reply]();
    return `${dialog.type()}: ${dialog.message()}`;
  });
  return (await Promise.all([asked, act()]))[0];
}
