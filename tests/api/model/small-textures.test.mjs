// Data and weights that are larger than one texture or binding are spread over several, and train as they do on wasm.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { cases } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { distance } from './fixtures.mjs';

/** A texture of side 32 holds 512 of the fixture's rows, and 16 textures hold 8192. */
async function trainInPage(backend) {
  const { createModel } = await import('/dist/index.js');
  const { makeData, SPEC, weightsOf } = await import('/tests/api/model/fixtures.mjs');
  (await import('/tests/api/model/limited-gpu.mjs')).limitGpu({ side: 32 });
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
  for (const backend of cases(['webgl2'], 'webgl1')) {
    const { weights, refusal } = await page.evaluate(trainInPage, backend);
    assert.ok(distance(weights, expected.weights) < 1e-4, backend);
    assert.match(refusal, /x: this back end holds at most 8192 examples/);
  }
});

/** The middle weight has 3,300 groups: four textures of side 32, or two bindings of 32 KiB. */
async function trainWide(backend) {
  const { makeData, ADAM, SPEC } = await import('/tests/api/model/fixtures.mjs');
  const { limitGpu, exercise } = await import('/tests/api/model/limited-gpu.mjs');
  limitGpu({ side: 32, bindingBytes: 1 << 15 });
  const hidden = [100, 131].map((units) => ({ type: 'dense', units, activation: 'tanh' }));
  const spec = { ...SPEC, layers: [{ type: 'flatten' }, ...hidden, { type: 'dense', units: 3 }] };
  const { x, y } = makeData(100);
  return exercise(spec, { x, y }, { optimizer: { ...ADAM, learningRate: 0.002 }, batchSize: 48, epochs: 2 }, backend);
}

test('weights, moments and activations lie in shards', async (t) => {
  const server = await serve();
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openPage(browser, server.url);
  const expected = await page.evaluate(trainWide, 'wasm');
  for (const backend of cases(['webgl1'], 'webgl2', 'webgpu')) {
    const { losses, predictions, reloaded } = await page.evaluate(trainWide, backend);
    assert.ok(distance(losses, expected.losses) < 1e-4, backend);
    assert.ok(distance(predictions, expected.predictions) < 1e-4, backend);
    assert.ok(distance(reloaded, predictions) < 1e-4, backend);
  }
});
