// The studio on a static host that sends no headers, under a sub-path: offline, private, and safe to update.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';

import { loadModel } from '../../dist/index.js';
import { root } from '../../tools/files.mjs';
import { serve } from '../../tools/server.mjs';
import { FULL } from '../support/extent.mjs';
import { expectAccessible, openStudio, openTab, startProject } from './harness.mjs';
import { choose, downloadBy, markedTable, press, step, train } from './steps.mjs';

const FOLDER = join(root, 'dist/studio');

async function serveFor(t, options) {
  const server = await serve(options);
  let closing;
  const close = () => (closing ??= server.close());
  t.after(close);
  return { ...server, close };
}

/** `changed` has other contents for some files, by name. */
async function staticHost(t, changed = {}) {
  const read = async (file) => changed[basename(file)] ?? readFileSync(file);
  const host = await serveFor(t, { folder: join(FOLDER, 'none'), mounts: { '/some/path': FOLDER }, read });
  return { ...host, url: `${host.url}/some/path/` };
}

const tryToFetch = (place, url) =>
  place.evaluate(
    (to) =>
      fetch(to).then(
        () => 'sent',
        () => 'refused',
      ),
    url,
  );

/** The library's own worker, which holds the trained model and has seen the data. */
const workerOf = (page) => page.workers().find((worker) => worker.url().endsWith('lib/worker.js'));

test('two clicks train a model; then, with the host gone, it trains and exports again, and can send nothing', async (t) => {
  const [server, other] = [await staticHost(t), await serveFor(t, { cors: true })];
  const { page, context } = await openStudio(t, { server, serviceWorker: true });
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  await startProject(page, 'table');
  await train(page);
  assert.equal(await page.evaluate(() => crossOriginIsolated), true);
  assert.deepEqual(page.errors, []);
  assert.equal(await tryToFetch(workerOf(page), `${other.url}/`), 'refused');
  assert.equal(await tryToFetch(page, `${other.url}/`), 'refused');
  assert.deepEqual(other.requests, []);
  await page.close();

  await server.close();
  const offline = await openTab(context, server.url);
  await offline.getByText('Ready to work offline').waitFor();
  await startProject(offline, 'table');
  await train(offline);
  await step(offline, 'Use').click();
  const model = await loadModel((await downloadBy(offline, 'Model file')).buffer);
  assert.deepEqual([...model.labels].sort(), ['Adelie', 'Chinstrap', 'Gentoo']);
  await model.dispose();
  assert.ok((await downloadBy(offline, 'ONNX')).buffer.includes('homegrad'));
  assert.deepEqual(offline.errors, []);
});

test('hostile names stay text, and no request carries any of the data', async (t) => {
  const hostile = '<img src=x onerror=alert(1) id=s3cret>';
  const { page, server, requests } = await openStudio(t);
  await expectAccessible(page);
  const assertIsText = async () => {
    await page.getByText(hostile).filter({ visible: true }).first().waitFor();
    assert.equal(await page.locator('#s3cret').count(), 0);
  };
  await startProject(page, 'table', { sample: false });
  await page.locator('.drop-zone').waitFor();
  await choose(page, `${hostile}.csv`, markedTable(hostile));
  await assertIsText();
  await press(page, 'Go to training');
  await train(page);
  await assertIsText();
  await press(page, 'Rename');
  await page.getByLabel('Project name').fill(hostile);
  await page.keyboard.press('Enter');
  await step(page, 'Use').click();
  await downloadBy(page, 'Model file');
  await downloadBy(page, 'Export project');
  await page.getByRole('link', { name: 'All projects' }).click();
  await page.getByRole('link', { name: hostile }).waitFor();
  await assertIsText();

  assert.ok(
    requests.some(({ url }) => url.endsWith('training.wasm')),
    'the worker’s requests are not recorded',
  );
  for (const request of requests) {
    const { url, method, body } = request;
    assert.ok(url.startsWith(server.url), url);
    // Each asks for a file of the build by its plain name, so that nothing rides in the address.
    readFileSync(join(FOLDER, url.slice(server.url.length) || 'index.html'));
    assert.match(method, /^(GET|HEAD)$/);
    assert.equal(body, null);
    assert.doesNotMatch(JSON.stringify(request), /s3cret/);
  }
  assert.deepEqual(page.errors, []);
});

if (FULL) {
  test('the page may reach the model’s hosts and no look-alike, and the browser finds it installable', async (t) => {
    const { page, context } = await openStudio(t);
    await context.route(/^https:/, (route) => route.fulfill({ headers: { 'Access-Control-Allow-Origin': '*' } }));
    for (const host of ['huggingface.co', 'cdn-lfs.hf.co', 'us.aws.cdn.hf.co', 'huggingface.co.example']) {
      assert.equal(await tryToFetch(page, `https://${host}/`), host.endsWith('.co') ? 'sent' : 'refused');
    }
    const session = await context.newCDPSession(page);
    assert.deepEqual((await session.send('Page.getAppManifest')).errors, []);
    const { installabilityErrors } = await session.send('Page.getInstallabilityErrors');
    assert.deepEqual(
      installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito'),
      [],
    );
  });

  test('the server’s header binds the worker; with neither it nor a service worker, the page warns', async (t) => {
    const other = await serveFor(t, { cors: true });
    for (const [server, outcome] of [
      [undefined, 'refused'],
      [await staticHost(t), 'sent'],
    ]) {
      const { page, browser } = await openStudio(t, { server });
      await startProject(page, 'table');
      await train(page);
      assert.equal(await tryToFetch(page, `${other.url}/`), 'refused');
      assert.equal(await tryToFetch(workerOf(page), `${other.url}/`), outcome);
      const count = outcome === 'sent' ? 1 : 0;
      assert.equal(other.requests.length, count);
      assert.equal(await page.getByText('could not be installed here').count(), count);
      await browser.close();
    }
  });

  test('a new version installs only whole, and takes over only when asked and alone', async (t) => {
    const changed = {};
    const server = await staticHost(t, changed);
    const { page, context } = await openStudio(t, { server, serviceWorker: true });
    await page.getByText('Ready to work offline').waitFor();
    const [before, worker] = ['main.js', 'service-worker.js'].map((name) => readFileSync(join(FOLDER, name), 'utf8'));
    const after = `${before};globalThis.isNew=true`;
    const digest = (text) => createHash('sha256').update(text).digest('base64');
    const version = (await page.evaluate(() => caches.keys())).find((name) => name.endsWith('=')).slice(-44);
    changed['service-worker.js'] = worker.replace(digest(before), digest(after)).replace(version, 'next');
    const lookForUpdate = () =>
      page.evaluate(async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        return new Promise((resolve) => (installing.onstatechange = () => resolve(installing.state)));
      });
    assert.equal(await lookForUpdate(), 'redundant');
    changed['main.js'] = after;
    assert.equal(await lookForUpdate(), 'installed');

    const second = await openTab(context, server.url);
    assert.equal(await second.evaluate(() => globalThis.isNew), undefined);
    await press(page, 'Update');
    await page.getByText('Close the studio’s other tabs').waitFor();
    await second.close();
    await press(page, 'Update');
    await page.waitForFunction(() => globalThis.isNew);
    const apps = (await page.evaluate(() => caches.keys())).filter((name) => !name.endsWith('samples'));
    assert.equal(apps.length, 1);
  });

  test('Firefox trains a table on a static host, isolated, and has the model after a reload', async (t) => {
    const server = await staticHost(t);
    const { page } = await openStudio(t, { server, browser: 'firefox' });
    await page.waitForSelector('::-p-text(Ready to work offline)');
    await Promise.all([page.waitForFunction(() => crossOriginIsolated), startProject(page, 'table')]);
    await page.locator('button.primary::-p-text(Train)').click();
    const results = '.steps [aria-current]::-p-text(Results)';
    await page.waitForSelector(results);
    // Puppeteer's wait for a selector misses a change of text alone.
    await page.waitForFunction(() => globalThis.document.querySelector('.save-status').textContent === 'Saved');
    await server.close();
    await page.reload();
    await page.waitForSelector(results);
    assert.match(await page.$eval('main', (main) => main.textContent), /Gentoo/);
    await page.locator('.steps button::-p-text(Use)').click();
    await page.waitForSelector('button::-p-text(Model file)');
    assert.deepEqual(page.errors, []);
  });
}
