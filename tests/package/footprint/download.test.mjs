// All that a real page fetches to train, on each back end.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { root } from '../../../tools/files.mjs';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { cases } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';

const LIMIT = 300_000;

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function assertWithinLimit(t, train, options, serverOptions) {
  const server = await serve(serverOptions);
  const page = await openPage(browser, server.url);
  t.after(() => Promise.all([page.close(), server.close()]));
  await page.evaluate(train, options);
  const files = [...new Set(server.requests)].filter((path) => path.startsWith('/dist/'));
  const size = files.reduce((sum, path) => sum + gzipSync(readFileSync(join(root, path))).length, 0);
  t.diagnostic(`${size} bytes gzipped`);
  assert.ok(files.includes('/dist/training.wasm'));
  assert.ok(size <= LIMIT, `${files.join(', ')} come to ${size} bytes`);
  return files;
}

async function trainSmallModel(options) {
  const { createModel } = await import('/dist/index.js');
  const model = await createModel({ input: [2], layers: [{ type: 'dense', units: 2 }], loss: 'crossEntropy' }, options);
  const x = { shape: [2, 2], data: Float32Array.of(0, 1, 1, 0) };
  await model.fit({ x, y: { shape: [2], data: Int32Array.of(0, 1) } }, { epochs: 3 });
}

for (const backend of cases(['auto', 'webgl2'], 'wasm', 'webgl1', 'webgpu')) {
  for (const worker of [true, false]) {
    test(`${backend}, ${worker ? 'in the worker' : "on the page's thread"}: at most 300 KB gzipped`, (t) =>
      assertWithinLimit(t, trainSmallModel, { backend, worker }));
  }
}

test('wasm with threads: at most 300 KB gzipped', async (t) => {
  const train = async (options) =>
    (await import('/tests/backends/threads/problem.mjs')).train(await import('/dist/index.js'), options);
  const files = await assertWithinLimit(t, train, { threads: 2 }, { isolated: true });
  assert.ok(files.includes('/dist/helper.js'));
});
