// What the tests of Photos and Pose share.

/** Notes every stream that the page gets, and gives a function that counts the tracks still running. */
export async function watchCamera(page) {
  await page.evaluate(() => {
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    globalThis.tracks = [];
    navigator.mediaDevices.getUserMedia = async (wish) => {
      const stream = await open(wish);
      globalThis.tracks.push(...stream.getTracks());
      return stream;
    };
  });
  return () => page.evaluate(() => globalThis.tracks.filter(({ readyState }) => readyState === 'live').length);
}

export async function setEpochs(page, epochs) {
  await page.getByText('Settings', { exact: true }).click();
  await page.getByLabel('Epochs').fill(String(epochs));
  await page.getByText('Settings', { exact: true }).click();
}

/** Presses a button that starts a run, and goes to its results, even if the doctor has something to say. */
export async function trainBy(page, button) {
  // It looks at every frame, and from before the click, since a run may be short.
  const begun = page.waitForFunction(() => globalThis.document.querySelector('.wb-train:not([data-status=idle])'));
  await Promise.all([begun, page.locator('button.primary').getByText(button, { exact: true }).click()]);
  await page.locator('.wb-train:not([data-status=idle])').waitFor({ state: 'detached', timeout: 600_000 });
  await page.locator('.steps').getByRole('button', { name: 'Results' }).click();
}

/** Presses Undo or Redo, which must offer just that. */
export const travel = (page, name) => page.locator('.history-bar').getByRole('button', { name, exact: true }).click();

export const give = (scope, files) =>
  scope
    .locator('input[type=file]')
    .first()
    .setInputFiles(files.map(({ name, data }) => ({ name, mimeType: '', buffer: Buffer.from(data) })));

export async function zipOf(files) {
  const { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } = await import('@zip.js/zip.js');
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const { name, data } of files) await writer.add(name, new Uint8ArrayReader(new Uint8Array(data)));
  return writer.close();
}

export async function unzip(bytes) {
  const { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } = await import('@zip.js/zip.js');
  const reader = new ZipReader(new Uint8ArrayReader(new Uint8Array(bytes)), { useWebWorkers: false });
  const files = {};
  for (const entry of await reader.getEntries()) {
    files[entry.filename] = Buffer.from(await entry.getData(new Uint8ArrayWriter()));
  }
  return files;
}
