// Gradients that are taken at a value inside the graph, which later reshapes and slices must not pass by.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, defineLoss } from '../../../dist/index.js';
import { distance, weightsOf } from './fixtures.mjs';
import { tensor, wave } from './graph-problems.mjs';

const make = (spec) => createModel(spec, { backend: 'wasm', seed: 1 });

test('the saliency of a linear model on flattened pixels is its weights', async () => {
  const layers = [{ type: 'flatten' }, { type: 'dense', name: 'd', units: 1 }];
  const model = await make({ input: [2, 3, 1], layers, loss: 'mse' });
  const weights = (await model.getWeights())['d.weight'].data;
  const x = { shape: [1, 2, 3, 1], data: Uint8Array.of(0, 50, 100, 150, 200, 250) };
  assert.deepEqual(await model.getInputGradients({ x }), { shape: x.shape, data: weights });

  const [prediction] = (await model.predict(x)).data;
  const { data } = await model.getInputGradients({ x, y: tensor([1], () => 1) });
  const expected = weights.map((weight) => 2 * (prediction - 1) * weight);
  assert.ok(distance(data, expected) < 1e-5);
});

/** The weights of a trained model after one correction, which must have lowered the loss. */
async function corrected(spec, y) {
  const model = await make({ input: [3], ...spec });
  await model.setWeights(await model.getWeights());
  const data = { x: tensor([1, 3], wave(0)), y };
  const { loss } = await model.learn(data);
  assert.ok((await model.evaluate(data)).loss < loss);
  return weightsOf(model);
}

test('a correction moves a model that ends in a reshape as it moves one that does not', async () => {
  const [dense, loss] = [{ type: 'dense', units: 4 }, 'binaryCrossEntropy'];
  const labels = (shape) => tensor(shape, (i) => i % 2);
  const flat = await corrected({ layers: [dense], loss }, labels([1, 4]));
  const square = await corrected({ layers: [dense, { type: 'reshape', shape: [2, 2] }], loss }, labels([1, 2, 2]));
  assert.deepEqual(square, flat);
});

test('a correction moves a model whose loss takes a concatenation apart', async () => {
  const layers = [
    { type: 'dense', name: 'mean', units: 1 },
    { type: 'dense', name: 'spread', from: 'input', units: 1 },
    { type: 'concat', from: ['mean', 'spread'] },
  ];
  const surprise = (output, target) => {
    const [mean, logVariance] = [output.slice(0, 0, 1), output.slice(0, 1, 2)];
    return mean.sub(target).square().div(logVariance.exp()).add(logVariance);
  };
  const y = tensor([1, 1], () => 3);
  await corrected({ layers, loss: defineLoss(surprise, { targetShape: [1] }) }, y);
});
