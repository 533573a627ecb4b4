// learn() with an optimiser, a rate and a batch size, as a training loop of one's own uses it.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, loadModel } from '../../../dist/index.js';
import { ADAM, distance, makeData, rowsOf, SPEC, weightsOf } from './fixtures.mjs';

const data = makeData(200);
const create = () => createModel(SPEC, { backend: 'wasm', threads: 1, seed: 3, tune: false });
const sgd = (learningRate) => ({ type: 'sgd', learningRate });

/** The weights after one step of gradient descent on all of `examples`, worked out here. */
async function descended(model, examples, rate) {
  const gradients = Object.values(await model.getGradients(examples)).flatMap(({ data }) => [...data]);
  return (await weightsOf(model)).map((weight, i) => weight - rate * gradients[i]);
}

async function assertOneStep(model, examples, rate, options) {
  const expected = await descended(model, examples, rate);
  await model.learn(examples, options);
  assert.ok(distance(await weightsOf(model), expected) < 1e-6);
}

const ORIGINS = {
  'a new model': () => undefined,
  'a fitted model': (model) => model.fit(data, { optimizer: ADAM, batchSize: 8 }),
  'a model with weights from elsewhere': async (model) => model.setWeights(await model.getWeights()),
};
for (const [name, prepare] of Object.entries(ORIGINS)) {
  test(`with an optimiser, each call on ${name} is one step on all its rows, in a loaded copy too`, async () => {
    const model = await create();
    await prepare(model);
    await assertOneStep(model, data, 0.5, { optimizer: sgd(0.5) });
    await assertOneStep(model, rowsOf(data, 0, 3), 0.5);
    await assertOneStep(model, data, 0.1, { learningRate: 0.1 });
    await model.setWeights(await model.getWeights());
    await assertOneStep(await loadModel(await model.save()), data, 0.1);
  });
}

test("a loop of calls keeps the optimiser's state, and ends where fit does", async () => {
  const [looped, fitted] = [await create(), await create()];
  for (let step = 0; step < 5; step++) await looped.learn(data, step % 2 ? undefined : { optimizer: ADAM });
  await fitted.fit(data, { optimizer: ADAM, batchSize: 200, epochs: 5 });
  assert.ok(distance(await weightsOf(looped), await weightsOf(fitted)) < 1e-5);
});

test('a batch size cuts a call into steps, and lasts', async () => {
  const [model, fitted] = [await create(), await create()];
  await model.learn(data, { optimizer: ADAM, batchSize: 50 });
  const copy = await loadModel(await model.save());
  await copy.learn(data);
  await fitted.fit(data, { optimizer: ADAM, batchSize: 50, epochs: 2 });
  assert.deepEqual(await weightsOf(copy), await weightsOf(fitted));
});

test('a fit ends what was chosen, and a batch size alone leaves learn gentle', async () => {
  const model = await create();
  await model.learn(data, { optimizer: sgd(1), batchSize: 5 });
  await model.fit(data, { optimizer: ADAM, epochs: 5 });
  const file = await model.save();
  const after = async (options) => {
    const copy = await loadModel(file);
    await copy.learn(rowsOf(data, 0, 20), options);
    return weightsOf(copy);
  };
  const gentle = await after({ gentle: true });
  assert.deepEqual(await after(), gentle);
  assert.deepEqual(await after({ batchSize: 32 }), gentle);
  assert.deepEqual(await after({ optimizer: ADAM, gentle: true }), gentle);
  assert.notDeepEqual(await after({ optimizer: ADAM }), gentle);
});

test('a call that overflows is undone with its choices, and the earlier optimiser goes on', async () => {
  const model = await create();
  await model.fit(data, { optimizer: ADAM });
  const before = await model.save({ resumable: true });
  const { loss } = await model.learn(data, { optimizer: { ...sgd(1e38), momentum: 0.9 }, epochs: 4 });
  assert.ok(Number.isNaN(loss));
  assert.deepEqual(await model.save({ resumable: true }), before);
});

test('bad choices are refused and change nothing, and so is an optimiser during a fit', async () => {
  const model = await create();
  const before = await model.save();
  for (const [options, message] of [
    [{ optimizer: 'adam' }, /write \{ type: "adam" \}/],
    [{ learningRate: -1 }, /learningRate must be/],
    [{ batchSize: 0 }, /batchSize must be/],
  ]) {
    await assert.rejects(model.learn(data, options), { code: 'invalidOption', message });
  }
  await assert.rejects(model.learn({ x: data.x }, { optimizer: ADAM }), { code: 'invalidData' });
  assert.deepEqual(await model.save(), before);
  const fitting = model.fit(data);
  await assert.rejects(model.learn(data, { optimizer: ADAM }), { code: 'busy', message: /setLearningRate/ });
  await fitting;
});
