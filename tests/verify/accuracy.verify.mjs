// Adam must reach the stated test accuracy on both data sets: the MLP in ten epochs, and the CNN in three.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { launchChromium, openPage } from '../support/browsers.mjs';
import { fashionMnistFolder, mnistFolder } from '../support/datasets.mjs';
import { serve } from '../support/server.mjs';
import { CNN, FIT, MLP, trainOnDigits } from './digits.mjs';

const EPOCHS = 10;
const MNIST_TARGET = 0.973;
const FASHION_TARGET = 0.87;

function expectAccuracy(t, { accuracy }, target) {
  t.diagnostic(`test accuracy ${accuracy}`);
  assert.ok(accuracy >= target, `the accuracy is ${accuracy}, below ${target}`);
}

test('MNIST on wasm', async (t) => expectAccuracy(t, await trainOnDigits(mnistFolder(), EPOCHS), MNIST_TARGET));

test('Fashion-MNIST on wasm', async (t) => {
  expectAccuracy(t, await trainOnDigits(fashionMnistFolder(), EPOCHS), FASHION_TARGET);
});

test('the CNN on MNIST on wasm', async (t) => expectAccuracy(t, await trainOnDigits(mnistFolder(), 3, CNN), 0.984));

test('the CNN on Fashion-MNIST on wasm', async (t) => {
  expectAccuracy(t, await trainOnDigits(fashionMnistFolder(), 3, CNN), 0.885);
});

async function trainInPage({ spec, fit }) {
  const { createModel } = await import('/dist/index.js');
  const bytes = async (name) => new Uint8Array(await (await fetch(`/mnist/${name}-ubyte`)).arrayBuffer());
  const read = async (part, rows) => ({
    x: { shape: [rows, 28, 28, 1], data: (await bytes(`${part}-images-idx3`)).subarray(16) },
    y: { shape: [rows], data: (await bytes(`${part}-labels-idx1`)).subarray(8) },
  });
  const model = await createModel(spec, { backend: 'webgl2', seed: 1 });
  await model.fit(await read('train', 60_000), fit);
  return model.evaluate(await read('t10k', 10_000));
}

test('MNIST on WebGL 2 in Chromium', async (t) => {
  const server = await serve({ mounts: { '/mnist': mnistFolder() } });
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openPage(browser, server.url);
  const metrics = await page.evaluate(trainInPage, { spec: MLP, fit: { ...FIT, epochs: EPOCHS } });
  expectAccuracy(t, metrics, MNIST_TARGET);
});
