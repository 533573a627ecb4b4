// With textures limited to 2048 a side, all of MNIST and 5000-wide layers train as they do on wasm.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { distance } from '../api/model/fixtures.mjs';
import { launchChromium, openPage } from '../support/browsers.mjs';
import { mnistFolder } from '../support/datasets.mjs';
import { serve } from '../support/server.mjs';
import { FIT, MLP } from './digits.mjs';

const wide = { type: 'dense', units: 5000, activation: 'relu' };
const CASES = {
  'all of MNIST': { spec: MLP, rows: 60_000, fit: { ...FIT, epochs: 1 } },
  'a 5000 by 5000 weight': {
    spec: { ...MLP, layers: [{ type: 'flatten' }, wide, wide, { type: 'dense', units: 10 }] },
    rows: 32,
    fit: { optimizer: { type: 'sgd', learningRate: 0.002 }, batchSize: 32, epochs: 3 },
  },
};

async function trainInPage({ spec, rows, fit, backend }) {
  const { limitGpu, exercise } = await import('/tests/api/model/limited-gpu.mjs');
  limitGpu({ side: 2048 });
  const bytes = async (name) => new Uint8Array(await (await fetch(`/mnist/train-${name}-ubyte`)).arrayBuffer());
  const x = { shape: [rows, 28, 28, 1], data: (await bytes('images-idx3')).subarray(16, 16 + 784 * rows) };
  const y = { shape: [rows], data: (await bytes('labels-idx1')).subarray(8, 8 + rows) };
  return exercise(spec, { x, y }, fit, backend);
}

for (const [name, which] of Object.entries(CASES)) {
  test(`${name} on textures of side 2048`, async (t) => {
    const server = await serve({ mounts: { '/mnist': mnistFolder() } });
    t.after(() => server.close());
    const browser = await launchChromium();
    t.after(() => browser.close());
    const page = await openPage(browser, server.url);
    const expected = await page.evaluate(trainInPage, { ...which, backend: 'wasm' });
    for (const backend of ['webgl2', 'webgl1']) {
      const { losses, predictions, reloaded } = await page.evaluate(trainInPage, { ...which, backend });
      t.diagnostic(`${backend}: losses ${losses}; wasm: ${expected.losses}`);
      assert.ok(distance(losses, expected.losses) < 2e-3, backend);
      assert.ok(distance(reloaded, predictions) < 1e-4, backend);
    }
  });
}
