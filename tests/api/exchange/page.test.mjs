// On a page, a model in its worker imports and exports, and only then is their module fetched.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { serve } from '../../support/server.mjs';
import { assertClose } from './compare.mjs';
import { runOnnx } from './support.mjs';

const { spec, x, y } = JSON.parse(readFileSync(new URL('./fixtures/cases.json', import.meta.url))).cnn;

test("PyTorch's weights go into a page's model, and out as ONNX with the same outputs", async (t) => {
  const [browser, server] = await Promise.all([launchChromium(), serve()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await openPage(browser, server.url);
  await page.evaluate(async (spec) => {
    globalThis.model = await (await import('/dist/index.js')).createModel(spec, { backend: 'wasm' });
  }, spec);
  assert.ok(!server.requests.includes('/dist/tools.wasm'));

  const bytes = await page.evaluate(async () => {
    const { exportOnnx, importPyTorch } = await import('/dist/index.js');
    await importPyTorch(globalThis.model, await (await fetch('/tests/api/exchange/fixtures/cnn.safetensors')).blob());
    return [...(await exportOnnx(globalThis.model))];
  });
  assert.ok(server.requests.includes('/dist/tools.wasm'));
  const [output] = await runOnnx(Uint8Array.from(bytes), [{ shape: x.shape, data: Float32Array.from(x.data) }]);
  assertClose(output, y);
  assert.deepEqual(page.errors, []);
});
