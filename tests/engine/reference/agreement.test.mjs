// What PyTorch's small runs cannot show, with wasm as the reference: that every back end draws the same random
// numbers, and that a join of more tensors than a shader can bind still works.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { createModel } from '../../../dist/index.js';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { cases } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';

const ROWS = 7;
const FIT = { optimizer: { type: 'sgd', learningRate: 0.1 }, batchSize: 4, epochs: 2 };

const MODELS = {
  'dropout and augmentation': {
    input: [5, 6, 2],
    layers: [
      { type: 'dense', units: 3 },
      { type: 'randomShift', max: [1, 2] },
      { type: 'randomFlip', direction: 'both' },
      { type: 'randomBrightness', max: 0.3 },
      { type: 'randomNoise', stddev: 0.2 },
      { type: 'flatten' },
      { type: 'dropout', rate: 0.3 },
      { type: 'dense', units: 2 },
    ],
  },
  'a sequence of 18 steps': {
    input: [18, 2],
    layers: [{ type: 'gru', units: 3, sequence: true }, { type: 'flatten' }, { type: 'dense', units: 2 }],
  },
};

const plain = ({ shape, data }) => ({ shape, data: [...data] });
const plainWeights = async (model) =>
  Object.fromEntries(Object.entries(await model.getWeights()).map(([name, value]) => [name, plain(value)]));

/** A run on wasm, in the form of PyTorch's. */
async function record({ input, layers }) {
  const spec = { input, layers, loss: 'crossEntropy' };
  const length = input.reduce((a, b) => a * b, ROWS);
  const x = { shape: [ROWS, ...input], data: Float32Array.from({ length }, (_, i) => Math.sin(i * i)) };
  const y = { shape: [ROWS], data: Int32Array.from({ length: ROWS }, (_, i) => i % 2) };
  const model = await createModel(spec, { backend: 'wasm', seed: 1 });
  const weights = await plainWeights(model);
  const loss = (await model.fit({ x, y }, FIT)).history.map((epoch) => epoch.loss);
  const expected = { loss, weights: await plainWeights(model), predictions: plain(await model.predict(x)) };
  await model.dispose();
  return { model: spec, fit: FIT, weights, x: plain(x), y: plain(y), expected };
}

let server, browser, page;
before(async () => {
  server = await serve();
  browser = await launchChromium();
  page = await openPage(browser, server.url);
});
after(() => Promise.all([browser?.close(), server?.close()]));

for (const [name, model] of Object.entries(MODELS)) {
  for (const backend of cases(['webgl1'], 'webgl2', 'webgpu')) {
    test(`${name} on ${backend}`, async () => {
      const inPage = async (parameters) => (await import('/tests/engine/reference/replay.mjs')).replay(...parameters);
      assert.deepEqual(await page.evaluate(inPage, [await record(model), backend]), { backend, differences: [] });
      assert.deepEqual(page.errors.splice(0), []);
    });
  }
}
