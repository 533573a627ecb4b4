// A CNN must reach 96% on MNIST at epsilon 3 and delta 1e-5.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, privacySpent } from '../../dist/index.js';
import { mnistFolder, readDigits } from '../support/datasets.mjs';

const TARGET = 0.96;
const [EPSILON, DELTA] = [3, 1e-5];

const CNN = {
  input: [28, 28, 1],
  layers: [
    { type: 'conv2d', filters: 16, kernel: 8, stride: 2, padding: 2, activation: 'tanh' },
    { type: 'maxPool2d', size: 2, stride: 1 },
    { type: 'conv2d', filters: 32, kernel: 4, stride: 2, activation: 'tanh' },
    { type: 'maxPool2d', size: 2, stride: 1 },
    { type: 'flatten' },
    { type: 'dense', units: 32, activation: 'tanh' },
    { type: 'dense', units: 10 },
  ],
  loss: 'crossEntropy',
};

test('a private CNN on MNIST on wasm', async (t) => {
  const model = await createModel(CNN, { backend: 'wasm', seed: 1 });
  t.after(() => model.dispose());
  const { privacy } = await model.fit(readDigits(mnistFolder(), 'train'), {
    optimizer: { type: 'sgd', learningRate: 0.1, momentum: 0.9 },
    schedule: { type: 'cosine' },
    batchSize: 512,
    epochs: 10,
    privacy: { epsilon: EPSILON, delta: DELTA },
  });
  const { accuracy } = await model.evaluate(readDigits(mnistFolder(), 't10k'));
  t.diagnostic(`test accuracy ${accuracy}, ${JSON.stringify(privacy)}`);

  const { noiseMultiplier } = privacy;
  const epsilon = await privacySpent({ sampleRate: 512 / 60000, noiseMultiplier, steps: 10 * 118, delta: DELTA });
  assert.deepEqual(model.privacy, { epsilon, delta: DELTA, steps: 10 * 118 });
  assert.ok(epsilon <= EPSILON, `epsilon is ${epsilon}`);
  assert.ok(accuracy >= TARGET, `the accuracy is ${accuracy}, below ${TARGET}`);
});
