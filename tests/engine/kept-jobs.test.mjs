// A call that is like an earlier one takes over its job, and gives what a new job would.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, loadModel } from '../../dist/index.js';

const SPEC = {
  input: [3],
  layers: [
    { type: 'dense', units: 5, activation: 'relu', name: 'hidden' },
    { type: 'dropout', rate: 0.2 },
    { type: 'dense', units: 2 },
  ],
  loss: 'crossEntropy',
};
const adam = (learningRate) => ({ optimizer: { type: 'adam', learningRate } });

const examples = (rows, phase) => ({
  x: { shape: [rows, 3], data: Float32Array.from({ length: 3 * rows }, (_, i) => Math.sin(i + phase)) },
  y: { shape: [rows], data: Int32Array.from({ length: rows }, (_, i) => (i + phase) % 2) },
});

/** Makes the call of `model`, and of a copy that has had no earlier calls. */
async function assertAsNew(model, call) {
  const fresh = await loadModel(await model.save());
  const outcome = (on) => call(on).catch(({ code, message }) => ({ code, message }));
  const given = await outcome(model);
  assert.deepEqual(given, await outcome(fresh));
  assert.deepEqual(await model.save(), await fresh.save());
  await fresh.dispose();
  return given;
}

test('predict sees new values and new weights, names a wrong value, and leaves earlier answers alone', async () => {
  const model = await createModel(SPEC, { seed: 1 });
  for (const rows of [1, 40]) {
    const first = await model.predict(examples(rows, 0).x);
    const before = structuredClone(first);
    await model.learn(examples(4, 0), adam(0.1));
    assert.notDeepEqual(await assertAsNew(model, (on) => on.predict(examples(rows, 1).x)), before);
    assert.deepEqual(first, before);
    const { x } = examples(rows, 2);
    x.data[2] = Infinity;
    assert.match((await assertAsNew(model, (on) => on.predict(x))).message, /row 0, column 2 is Infinity/);
  }
  assert.deepEqual((await model.predict(examples(1, 0).x, { layer: 'hidden' })).shape, [1, 5]);
});

test('predict checks token ids again, and takes each new state', async () => {
  const layers = [
    { type: 'embedding', vocabulary: 4, units: 3 },
    { type: 'gru', units: 2 },
  ];
  const model = await createModel({ input: [1], layers, loss: 'mse' }, { seed: 1 });
  const token = (id) => ({ shape: [1, 1], data: Float32Array.of(id) });
  let { state } = await model.predict(token(0), { returnState: true });
  const next = (id) => assertAsNew(model, (on) => on.predict(token(id), { initialState: state, returnState: true }));
  for (const id of [1, 3]) ({ state } = await next(id));
  for (const id of [4, -1, 0.5]) assert.equal((await next(id)).code, 'invalidData');
});

test('learn follows its options and the model, and undoes a step that overflows', async () => {
  const model = await createModel(SPEC, { seed: 1 });
  let phase = 0;
  const learn = (options, data = examples(4, phase++)) => assertAsNew(model, (on) => on.learn(data, options));
  for (const options of [adam(0.1), adam(0.02), {}, { epochs: 3 }, { optimizer: { type: 'sgd', learningRate: 0.1 } }]) {
    assert.ok((await learn(options)).loss > 0);
  }
  await learn(adam(0.1));
  const before = await model.save();
  const wild = examples(4, 0);
  wild.x.data.fill(3e38);
  assert.equal((await learn(adam(0.1), wild)).loss, NaN);
  assert.deepEqual(await model.save(), before);
  const wrong = examples(4, 0);
  wrong.y.data[1] = 2;
  assert.match((await learn(adam(0.1), wrong)).message, /row 1 has the label 2/);
  await model.setTrainable({ hidden: false });
  await learn(adam(0.1));
  await model.fit(examples(8, 0), { batchSize: 4, classWeights: [1, 3] });
  for (let i = 0; i < 2; i++) await learn({});
});
