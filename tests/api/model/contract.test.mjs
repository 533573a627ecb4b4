// What the public API promises, on wasm in Node.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel } from '../../../dist/index.js';
import { ADAM, distance, makeData, SPEC, weightsOf } from './fixtures.mjs';

const data = makeData(50);
const fresh = () => createModel(SPEC, { seed: 1 });

test('a model shows its spec, its back end and its weights', async () => {
  const model = await fresh();
  assert.deepEqual(model.spec, SPEC);
  assert.equal(model.backend, 'wasm');
  assert.match(model.backendReason, /no WebGL/);
  const shapes = Object.entries(await model.getWeights()).map(([name, { shape }]) => `${name} ${shape}`);
  assert.deepEqual(shapes, ['dense1.weight 6,9', 'dense1.bias 9', 'dense2.weight 9,3', 'dense2.bias 3']);
  assert.deepEqual((await model.predict(makeData(0).x)).shape, [0, 3]);
});

test('models without a seed differ', async () => {
  assert.notDeepEqual(await weightsOf(await createModel(SPEC)), await weightsOf(await createModel(SPEC)));
});

test("the caller's arguments are left intact, and views are respected", async () => {
  const padded = new Float32Array(data.x.data.length + 2).fill(NaN);
  padded.set(data.x.data, 1);
  const viewed = {
    x: { ...data.x, data: padded.subarray(1, -1) },
    y: { shape: [50, 1], data: Uint8Array.from(data.y.data) },
  };
  const copy = structuredClone(viewed);
  assert.deepEqual(await (await fresh()).fit(viewed), await (await fresh()).fit(data));
  assert.deepEqual(viewed, copy);
});

test('progress counts steps and epochs, and history covers one call', async () => {
  const model = await fresh();
  await model.fit(data);
  const reports = [];
  const { history } = await model.fit(data, { epochs: 2, batchSize: 8, onProgress: (report) => reports.push(report) });
  assert.deepEqual(
    history.map(({ epoch }) => epoch),
    [1, 2],
  );
  assert.deepEqual(
    reports.filter(({ step }) => step % 7 === 0).map(({ epoch }) => epoch),
    [1, 2],
  );
  for (const { epoch, step, totalSteps, loss, accuracy, examplesPerSecond, msPerStep } of reports) {
    assert.deepEqual([epoch, totalSteps], [Math.ceil(step / 7), 14]);
    assert.ok([loss, accuracy + 1, examplesPerSecond, msPerStep].every((value) => value > 0 && value < Infinity));
  }
});

test('a new rate keeps the optimiser state, and a new type resets it', async () => {
  const settings = { batchSize: 50, shuffle: false };
  const secondStep = async (first, second) => {
    const model = await fresh();
    // A rate of zero fills the state and leaves the weights.
    if (first) await model.fit(makeData(9), { ...settings, optimizer: { ...first, learningRate: 0 } });
    await model.fit(data, { ...settings, optimizer: second });
    return weightsOf(model);
  };
  const fromRest = await secondStep(undefined, ADAM);
  assert.ok(distance(fromRest, await secondStep(ADAM, ADAM)) > 1e-3);
  assert.deepEqual(await secondStep({ type: 'adamw', weightDecay: 0 }, ADAM), fromRest);
  assert.deepEqual(await secondStep({ type: 'sgd', momentum: 0.9 }, ADAM), fromRest);
});

test('a new rate or number of rows compiles nothing', async (t) => {
  const model = await fresh();
  const spies = ['compile', 'instantiate'].map((name) => t.mock.method(WebAssembly, name));
  const compilations = () => spies.reduce((sum, spy) => sum + spy.mock.callCount(), 0);
  await model.fit(data, { optimizer: ADAM });
  const afterFirst = compilations();
  assert.ok(afterFirst > 0);
  await model.fit(makeData(3), { optimizer: { ...ADAM, learningRate: 0.5 }, classWeights: [1, 2, 3] });
  assert.equal(compilations(), afterFirst);
});

test('training goes on through more batch sizes than there are kept programs', async () => {
  const model = await fresh();
  const { loss } = await model.evaluate(data);
  for (let batchSize = 5; batchSize < 20; batchSize++) await model.fit(data, { optimizer: ADAM, batchSize });
  assert.ok((await model.evaluate(data)).loss < loss / 2);
});

test('setWeights replaces only the weights that it is given, in the order of the calls', async () => {
  const model = await fresh();
  const before = await model.getWeights();
  const bias = { shape: [3], data: Float32Array.of(1, 2, 3) };
  const [, after] = await Promise.all([model.setWeights({ 'dense2.bias': bias }), model.getWeights()]);
  assert.deepEqual(after, { ...before, 'dense2.bias': bias });
});

test('a regression has no accuracy, and a loss that blows up is reported as it is', async () => {
  const model = await createModel({ input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' }, { seed: 1 });
  const line = { x: { shape: [3], data: Int32Array.of(-1, 0, 2) }, y: { shape: [3], data: Float32Array.of(-1, 1, 5) } };
  await model.fit(line, { optimizer: { type: 'sgd', learningRate: 0.2 }, epochs: 60 });
  assert.ok(distance(await weightsOf(model), [2, 1]) < 1e-4);
  assert.deepEqual(Object.keys(await model.evaluate(line)), ['loss']);
  const { history } = await model.fit(line, {
    optimizer: { type: 'sgd', learningRate: 1e9 },
    epochs: 20,
    doctor: false,
  });
  assert.equal(history.at(-1).loss, NaN);
});

test('an error in onProgress ends the fit and leaves the model usable', async () => {
  const model = await fresh();
  const onProgress = () => assert.fail('from the callback');
  await assert.rejects(model.fit(data, { epochs: 1e9, onProgress }), /from the callback/);
  assert.equal((await model.fit(data)).history.length, 1);
});
