// On a GPU back end, float16 must end within 0.3 points of float32 on MNIST.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { launchChromium, openPage } from '../support/browsers.mjs';
import { mnistFolder } from '../support/datasets.mjs';
import { serve } from '../support/server.mjs';
import { FIT, MLP } from './digits.mjs';

const BACKEND = process.env.BACKEND ?? 'webgl2';
const EPOCHS = 5;

async function trainInPage({ spec, fit, options }) {
  const { createModel } = await import('/dist/index.js');
  const bytes = async (name) => new Uint8Array(await (await fetch(`/mnist/${name}-ubyte`)).arrayBuffer());
  const read = async (part, rows) => ({
    x: { shape: [rows, 28, 28, 1], data: (await bytes(`${part}-images-idx3`)).subarray(16) },
    y: { shape: [rows], data: (await bytes(`${part}-labels-idx1`)).subarray(8) },
  });
  const model = await createModel(spec, options);
  await model.fit(await read('train', 60_000), fit);
  const { accuracy } = await model.evaluate(await read('t10k', 10_000));
  await model.dispose();
  return { accuracy, precision: model.precision };
}

test(`float16 ends within 0.3 points of float32 on MNIST, on ${BACKEND}`, async (t) => {
  const server = await serve({ mounts: { '/mnist': mnistFolder() } });
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openPage(browser, server.url);
  const accuracies = [];
  for (const precision of ['float32', 'float16']) {
    const options = { backend: BACKEND, precision, seed: 1 };
    const result = await page.evaluate(trainInPage, { spec: MLP, fit: { ...FIT, epochs: EPOCHS }, options });
    t.diagnostic(`${precision}: test accuracy ${result.accuracy}`);
    assert.equal(result.precision, precision);
    accuracies.push(result.accuracy);
  }
  const [full, half] = accuracies;
  assert.ok(full > 0.97 && Math.abs(full - half) <= 0.003, `float32 reached ${full}, and float16 ${half}`);
});
