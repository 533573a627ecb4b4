// Custom layers that draw random numbers, add to the loss, and read several values.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, defineLayer, defineLoss, loadModel } from '../../../dist/index.js';
import { expectClose, seeded, tensorOf } from '../layers/support.mjs';

const OPTIONS = { backend: 'wasm', threads: 1, seed: 1 };
const random = seeded(1);
const zeros = (...shape) => tensorOf(shape, () => 0);

const sample = defineLayer(
  ([mean, logVariance], { randomNormal, addLoss }) => {
    addLoss(mean.square().add(logVariance.exp()).sub(logVariance).sub(1).sum().mul(0.5));
    return mean.add(
      logVariance
        .mul(0.5)
        .exp()
        .mul(randomNormal([mean.size(0)])),
    );
  },
  { inputs: 2 },
);

test('draws have their distribution in training, and are their mean outside it', async () => {
  const size = 20000;
  for (const [name, mean, variance] of [
    ['randomNormal', 0, 1],
    ['randomUniform', 0.5, 1 / 12],
  ]) {
    const layer = defineLayer((x, tools) => x.add(tools.weight('w', [size]).mul(tools[name]([size]))));
    const model = await createModel(
      { input: [1], layers: [layer], loss: defineLoss((output) => output.sum()) },
      OPTIONS,
    );
    // The gradient of that loss is the draw itself.
    const { data } = (await model.getGradients({ x: zeros(1, 1), y: zeros(1, size) }))['custom1.w'];
    const moment = (power) => data.reduce((sum, value) => sum + (value - mean) ** power, 0) / size;
    assert.ok(Math.abs(moment(1)) < 0.035 * Math.sqrt(variance) && Math.abs(moment(2) / variance - 1) < 0.05, name);
    await model.setWeights({ 'custom1.w': tensorOf([size], () => 1) });
    assert.deepEqual(new Set((await model.predict(zeros(2, 1))).data), new Set([mean]));
  }
});

test('an added loss counts for each real example: in evaluate, in validation and after loading', async () => {
  const layers = [{ ...sample, from: ['mean', 'spread'] }];
  const model = await createModel({ inputs: { mean: [2], spread: [2] }, layers, loss: 'mse' }, OPTIONS);
  const x = { mean: tensorOf([5, 2], random), spread: tensorOf([5, 2], random) };
  const data = { x, y: x.mean };
  const terms = x.mean.data.map((mean, i) => (mean ** 2 + Math.exp(x.spread.data[i]) - x.spread.data[i] - 1) / 2);
  const expected = terms.reduce((a, b) => a + b) / 5;
  const { history } = await model.fit(data, { batchSize: 4, validation: data });
  const loaded = await loadModel(await model.save(), { backend: 'wasm' });
  expectClose([(await loaded.evaluate(data)).loss, history[0].validation.loss], [expected, expected], 'loss');
  assert.ok(history[0].loss > expected + 0.1, 'the draws add to the error in training');
});

test('an added loss is clipped with its example in private training', async () => {
  const pull = defineLayer((x, { weight, addLoss }) => (addLoss(x.mul(weight('w', [2])).sum()), x));
  const model = await createModel({ input: [2], layers: [pull], loss: 'mse' }, OPTIONS);
  // The examples' gradients are their inputs. The second has the norm 50, and is cut to 1.
  const x = tensorOf([2, 2], (_, i) => [0.3, 0.4, 30, 40][i]);
  const privacy = { noiseMultiplier: 1e-6, delta: 1e-5, clipNorm: 1 };
  await model.fit({ x, y: x }, { privacy, batchSize: 2, optimizer: { type: 'sgd', learningRate: 1 } });
  expectClose((await model.getWeights())['custom1.w'].data, [-0.9 / 2, -1.2 / 2], 'weights');
});

test('the number of inputs must be the one that was traced', async () => {
  const refusal = (message) => ({ code: 'invalidSpec', message });
  await assert.rejects(createModel({ input: [2], layers: [sample], loss: 'mse' }), refusal(/is 1, .* traced with 2/));
  assert.throws(() => defineLayer(([a, b]) => a.add(b)), refusal(/give defineLayer \{ inputs: 2 \}/));
  assert.throws(() => defineLayer(([a]) => a, { inputs: 0 }), refusal(/from 1 to 64/));
  assert.throws(() => defineLayer((x) => x, { name: 'a' }), refusal(/unknown option "name"/));
});
