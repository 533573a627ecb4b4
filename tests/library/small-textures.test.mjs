// Data that is larger than one texture is spread over several, and trains as it does on wasm.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { launchChromium, openPage } from '../support/browsers.mjs';
import { serve } from '../support/server.mjs';
import { distance } from './fixtures.mjs';

/** A texture of side 32 holds 512 of the fixture's rows, and 16 textures hold 8192. */
async function trainInPage(backend) {
  const { createModel } = await import('/dist/index.js');
  const { makeData, SPEC, weightsOf } = await import('/tests/library/fixtures.mjs');
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { getParameter } = prototype;
    prototype.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? 32 : getParameter.call(this, name);
    };
  }
  const model = await createModel(SPEC, { backend, seed: 1, worker: false });
  const data = makeData(5003);
  const refusal = await model.predict(makeData(8193).x).catch((error) => error.message);
  await model.fit(data, { optimizer: { type: 'sgd', learningRate: 0.1 } });
  const weights = await weightsOf(model);
  await model.dispose();
  return { weights, refusal };
}

test('data spans ten textures', async (t) => {
  const server = await serve();
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openPage(browser, server.url);
  const expected = await page.evaluate(trainInPage, 'wasm');
  for (const backend of ['webgl2', 'webgl1']) {
    const { weights, refusal } = await page.evaluate(trainInPage, backend);
    assert.ok(distance(weights, expected.weights) < 1e-4, backend);
    assert.match(refusal, /x: this back end holds at most 8192 examples/);
  }
});
