// What user-defined layers and losses compute: beside their built-in twins, in batches, and through a file.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createModel, defineLayer, defineLoss, loadModel } from '../../../dist/index.js';
import { ADAM, distance, makeData, weightsOf } from '../model/fixtures.mjs';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { serve } from '../../support/server.mjs';
import { attention, focal, statistics } from './functions.mjs';

const data = makeData(37);
const FLATTEN = { type: 'flatten' };
const dense = (units, options) => ({ type: 'dense', units, ...options });
const SPEC = { input: [3, 2], layers: [attention, statistics, dense(3)], loss: focal };

async function train(layers, loss, examples = data, options = {}) {
  const model = await createModel({ input: [3, 2], layers, loss }, { seed: 1 });
  const { history } = await model.fit(examples, { optimizer: ADAM, epochs: 3, batchSize: 8, ...options });
  return { model, history, weights: await weightsOf(model) };
}

async function assertAlike(own, builtIn) {
  assert.ok(distance(own.weights, builtIn.weights) < 1e-4);
  for (const key of ['loss', 'accuracy']) {
    assert.ok(distance(...[own, builtIn].map(({ history }) => history.map((epoch) => epoch[key]))) < 1e-5, key);
  }
  assert.ok(distance((await own.model.predict(data.x)).data, (await builtIn.model.predict(data.x)).data) < 1e-4);
}

const apply = async (forward, values) => {
  const model = await createModel({ input: [values.length], layers: [defineLayer(forward)], loss: 'mse' });
  return model.predict({ shape: [1, values.length], data: Float32Array.from(values) });
};

test('a dense layer of its own starts, trains and is counted like the built-in one', async () => {
  const own = defineLayer((x, { weight }) => x.matmul(weight('weight', [x.size(-1), 9])).add(weight('bias', [9])));
  const options = { name: 'hidden', activation: 'relu', l2: 0.01 };
  const runs = [];
  for (const layer of [{ ...own, ...options }, dense(9, options)]) {
    runs.push(await train([FLATTEN, layer, dense(3)], 'crossEntropy'));
  }
  await assertAlike(...runs);
  const { name, type, output, parameters, flops } = (await runs[0].model.summary()).layers[1];
  assert.deepEqual([name, type, output, parameters], ['hidden', 'custom', [9], 63]);
  assert.ok(flops >= 2 * 6 * 9);
});

test('a loss on labels weighs, counts and predicts like crossEntropy', async () => {
  const own = defineLoss((z, label) => z.logSoftmax().mul(label.oneHot(3)).sum().neg(), { targets: 'label' });
  const run = (loss) => train([FLATTEN, dense(3)], loss, data, { classWeights: [1, 3, 0.5] });
  await assertAlike(await run(own), await run('crossEntropy'));
});

test('a loss on probabilities counts and predicts like binaryCrossEntropy', async () => {
  const own = defineLoss((z, target) => z.softplus().sub(z.mul(target)), { targets: 'probability' });
  const examples = { x: data.x, y: { shape: [37], data: Float32Array.from(data.y.data, (label) => label % 2) } };
  const run = (loss) => train([FLATTEN, dense(1)], loss, examples);
  await assertAlike(await run(own), await run('binaryCrossEntropy'));
});

test('each use of a layer has its own weights, shaped by its input and started as asked', async () => {
  const scale = defineLayer((x, { weight }) => x.mul(weight('gain', [x.size(-1)], { type: 'constant', value: 0.5 })));
  const { model } = await train([scale, FLATTEN, { ...scale, trainable: false }, dense(3)], 'crossEntropy');
  const weights = await model.getWeights();
  assert.deepEqual(weights['custom1.gain'].shape, [2]);
  assert.ok(weights['custom1.gain'].data.every((value) => value !== 0.5));
  assert.deepEqual([...weights['custom2.gain'].data], Array(6).fill(0.5));
});

test('an example gives the same alone and in a batch, whatever its neighbours', async () => {
  const { model } = await train(SPEC.layers, SPEC.loss);
  const together = await model.predict(data.x);
  for (const row of [0, 17, 36]) {
    const alone = await model.predict({ shape: [1, 3, 2], data: data.x.data.subarray(6 * row, 6 * row + 6) });
    assert.ok(distance(alone.data, together.data.subarray(3 * row, 3 * row + 3)) < 1e-5);
  }
});

test('the unused rows of a short batch change nothing, even where zeros would give NaN', async () => {
  const unit = defineLayer((x, { weight }) => x.div(x.square().sum().sqrt()).mul(weight('gain', [2], 'lecunNormal')));
  const run = (batchSize) => train([unit, FLATTEN, dense(3)], focal, data, { batchSize });
  await assertAlike(await run(64), await run(37));
});

test('results with no axes, or that ignore the input, still give a row for each example', async () => {
  assert.deepEqual(await apply((x) => x.sum(), [1, 2, 3]), { shape: [1, 1], data: Float32Array.of(6) });
  const fixed = defineLayer((x, { range }) => range(x.size(0).div(2).floor().add(1)));
  const model = await createModel({ input: [3, 2], layers: [fixed], loss: 'mse' });
  assert.deepEqual([...(await model.predict(data.x)).data], Array(37).fill([0, 1]).flat());
});

test('softplus, logSoftmax and pow hold at the extremes', async () => {
  const assertClose = async (forward, values, expected) => {
    const actual = (await apply(forward, values)).data;
    const close = expected.every((value, i) => Math.abs(actual[i] - value) <= 1e-4 * Math.abs(value));
    assert.ok(close, `${actual} is not ${expected}`);
  };
  const small = [-40, -6, -5, 0];
  await assertClose((x) => x.softplus(), [...small, 500], [...small.map((x) => Math.log1p(Math.exp(x))), 500]);
  await assertClose((x) => x.logSoftmax(), [1000, 0, -1000], [0, -1000, -2000]);
  await assertClose((x) => x.pow(1.5), [0, 4], [0, 8]);
  await assertClose((x) => x.pow(-3), [-2, 0.5], [-0.125, 8]);
  await assertClose((x) => x.pow(0), [0, -7], [1, 1]);
});

test('einsum sums a label that only one side has, and makes outer products', async () => {
  assert.deepEqual([...(await apply((x) => x.einsum('i,j->j', x), [1, 2, 3])).data], [6, 12, 18]);
  assert.deepEqual([...(await apply((x, { range }) => x.einsum('i,j->ji', range(2)), [4, 5])).data], [0, 0, 4, 5]);
  assert.deepEqual([...(await apply((x, { range }) => range(3).matmul(range(3)).add(x), [1])).data], [6]);
});

test('a saved model goes on training with none of the functions', async () => {
  const { model } = await train(SPEC.layers, SPEC.loss);
  const copy = await loadModel(await model.save());
  assert.deepEqual(copy.spec, SPEC);
  assert.deepEqual(await copy.fit(data), await model.fit(data));
  assert.deepEqual(await copy.getWeights(), await model.getWeights());
});

// Never replace a sample: add one for a new version.
test('a file with functions of version 1 gives the loss that it did when it was written', async () => {
  const model = await loadModel(readFileSync(new URL('./samples/custom-v1.safetensors', import.meta.url)));
  assert.equal(model.spec.loss.function.version, 1);
  assert.ok(Math.abs((await model.evaluate(data)).loss - 0.567942) < 1e-5);
});

test('functions traced on a page train in its worker', async (t) => {
  const server = await serve();
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openPage(browser, server.url);
  const losses = await page.evaluate(async () => {
    const { createModel } = await import('/dist/index.js');
    const { attention, focal, statistics } = await import('/tests/api/custom/functions.mjs');
    const { ADAM, makeData } = await import('/tests/api/model/fixtures.mjs');
    const layers = [attention, statistics, { type: 'dense', units: 3 }];
    const model = await createModel({ input: [3, 2], layers, loss: focal }, { backend: 'wasm', seed: 1 });
    const { history } = await model.fit(makeData(37), { optimizer: ADAM, epochs: 3, batchSize: 8 });
    return history.map(({ loss }) => loss);
  });
  const expected = (await train(SPEC.layers, SPEC.loss)).history.map(({ loss }) => loss);
  assert.ok(distance(losses, expected) < 1e-4);
});
