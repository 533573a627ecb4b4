// The packed library, installed outside the checkout, works everywhere that the contract promises.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import * as vite8 from 'vite';
import * as vite7 from 'vite7';

import { root } from '../../tools/files.mjs';
import { startFederate } from '../federation/harness.mjs';
import { startStudio } from '../studio/harness.mjs';
import { launchChromium, openPage } from '../support/browsers.mjs';
import { cases, FULL } from '../support/extent.mjs';
import { scratchFolder } from '../support/scratch.mjs';
import { serve } from '../support/server.mjs';
import { TASK } from './app/together.js';
import { assertCommandLearnsMnist, installInNewProject, runIn } from './consumer.mjs';

const XOR = [0, 1, 1, 0];
const TOOK_PART = { phase: 'finished', updates: 1, hasSpent: true };
const LIBRARY = '/node_modules/homegrad/dist/index.js';
let packed, project, browser;

before(async () => {
  const folder = scratchFolder();
  [packed] = JSON.parse(await runIn(root, ['npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', folder]));
  // Any attempt to compile would stop at this setting.
  project = await installInNewProject(join(folder, packed.filename), { WASI_SDK_PATH: join(folder, 'no-compiler') });
  browser = await launchChromium();
});
after(() => browser?.close());

async function serveFor(t, options) {
  const server = await serve(options);
  t.after(() => server.close());
  return server;
}

/** The library falls back to the page's thread when its worker cannot start, so this checks that the worker did the work. */
async function assertPageLearns(url, backends = ['wasm', 'webgl2']) {
  const page = await openPage(browser, url);
  try {
    await page.waitForFunction(() => window.learn);
    await page.evaluate(() => {
      const post = Worker.prototype.postMessage;
      window.posted = 0;
      Worker.prototype.postMessage = function (...message) {
        window.posted++;
        post.apply(this, message);
      };
    });
    for (const backend of backends) {
      assert.deepEqual(await page.evaluate((name) => window.learn(name), backend), { backend, classes: XOR });
    }
    assert.ok(await page.evaluate(() => window.posted > 0), 'the worker was not used');
    assert.deepEqual(page.errors, []);
  } finally {
    await page.close();
  }
}

/** The coordinator is the installed command, at another origin than the page. */
async function assertPageTakesPart(t, url) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'task.json'), JSON.stringify(TASK));
  const args = ['task.json', '--start-at', 1, '--origins', new URL(url).origin];
  const { invitation } = await startFederate(t, args, { cwd, cli: join(project, 'node_modules/homegrad/dist/cli.js') });
  const page = await openPage(browser, url);
  t.after(() => page.close());
  await page.waitForFunction(() => window.takePart);
  assert.deepEqual(await page.evaluate((link) => window.takePart(link), invitation), TOOK_PART);
  assert.deepEqual(page.errors, []);
}

test('the tarball holds the build and the licences, and no source', () => {
  const others = packed.files.map(({ path }) => path).filter((path) => !path.startsWith('dist/'));
  assert.deepEqual(others.sort(), ['CHANGELOG.md', 'LICENSE', 'NOTICES.md', 'README.md', 'package.json']);
});

test('the command trains on MNIST', () => assertCommandLearnsMnist(project));

test('the command serves the studio, with its library and its samples', async (t) => {
  const { url } = await startStudio(t, join(project, 'node_modules/homegrad/dist/cli.js'));
  for (const path of ['', 'service-worker.js', 'lib/training.wasm', 'samples/train-images-idx3-ubyte.gz']) {
    assert.equal((await fetch(url + path, { method: 'HEAD' })).status, 200, path);
  }
});

test('the library works in Node', async () => {
  assert.deepEqual(JSON.parse(await runIn(project, [process.execPath, 'node.js'])), { backend: 'wasm', classes: XOR });
});

test('a coordinator, a participant and a budget work in Node, with no other package', async () => {
  assert.deepEqual(JSON.parse(await runIn(project, [process.execPath, 'coordinator.js'])), TOOK_PART);
});

test('the optional webgpu package is not installed, and asking for it says how to get it', async () => {
  const script = `import { createModel } from 'homegrad';
    const spec = { input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' };
    await createModel(spec, { backend: 'webgpu' }).catch((error) => console.log(error.code, error.message));`;
  const output = await runIn(project, [process.execPath, '--input-type=module', '--eval', script]);
  assert.match(output, /^backendUnavailable .*npm install webgpu/);
});

test('the declarations work in a strict TypeScript project', async () => {
  const tsc = [process.execPath, join(root, 'node_modules/typescript/bin/tsc')];
  assert.equal(await runIn(project, [...tsc, '--noEmit', '--strict', '--module', 'nodenext', 'typed.ts']), '');
});

test('the library works in a plain page', async (t) => {
  const server = await serveFor(t, { folder: project });
  await assertPageLearns(`${server.url}/plain.html?library=${LIBRARY}`);
});

test('importing the library starts nothing', async (t) => {
  const server = await serveFor(t, { folder: project });
  const page = await openPage(browser, `${server.url}/plain.html`);
  t.after(() => page.close());
  await page.evaluate(async (library) => void (await import(library)), LIBRARY);
  await page.waitForLoadState('networkidle');
  assert.deepEqual(
    server.requests.filter((path) => /\.wasm$|worker\.js$/.test(path)),
    [],
  );
  assert.deepEqual(page.workers(), []);
});

test('the library works from another origin', async (t) => {
  const [site, cdn] = [await serveFor(t, { folder: project }), await serveFor(t, { folder: project, cors: true })];
  await assertPageLearns(`${site.url}/plain.html?library=${cdn.url}${LIBRARY}`);
  assert.deepEqual(site.requests, ['/plain.html', '/learn.js']);
  if (FULL) await assertPageTakesPart(t, `${site.url}/plain.html?library=${cdn.url}${LIBRARY}`);
});

// Before version 8, Vite's development server moves a package's scripts away from its other files.
for (const vite of cases([vite8], vite7)) {
  test(`the library works in Vite ${vite.version}'s development server, with no configuration`, async (t) => {
    const server = await vite.createServer({ root: project, logLevel: 'warn', server: { host: '127.0.0.1', port: 0 } });
    t.after(() => server.close());
    await server.listen();
    await assertPageLearns(server.resolvedUrls.local[0]);
    if (FULL) await assertPageTakesPart(t, server.resolvedUrls.local[0]);
  });

  test(`the library works in Vite ${vite.version}'s production build, which gives no warning`, async (t) => {
    const warnings = [];
    const record = (message) => warnings.push(message);
    await vite.build({
      root: project,
      logLevel: 'warn',
      customLogger: { ...vite.createLogger('silent'), warn: record, warnOnce: record },
    });
    assert.deepEqual(warnings, []);
    const { url } = await serveFor(t, { folder: join(project, 'dist') });
    await assertPageLearns(url);
    await assertPageTakesPart(t, url);
  });
}
