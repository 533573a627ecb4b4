// What steers a fit: schedules, validation, early stopping, weights of examples and frozen layers. On wasm in Node.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, loadModel } from '../../../dist/index.js';
import { ADAM, distance, makeData, rowsOf, SPEC, weightsOf } from './fixtures.mjs';

const data = makeData(50);
const fresh = (spec = SPEC) => createModel(spec, { seed: 1 });
const sgd = (learningRate) => ({ type: 'sgd', learningRate });
const floats = (shape, ...values) => ({ shape, data: Float32Array.from(values) });
const near = (actual, expected, within = 1e-6) => {
  assert.ok(distance([actual].flat(), [expected].flat()) < within, `${actual} is not ${expected}`);
};

/** One bias that the loss pushes up with a slope of 1, so that it rises by the rate at each step. */
const climber = () => fresh({ input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mae' });
const climb = (rows, target = 1000) => ({
  x: { shape: [rows], data: new Float32Array(rows) },
  y: { shape: [rows], data: new Float32Array(rows).fill(target) },
});
const heightOf = async (model) => (await model.getWeights())['dense1.bias'].data[0];

/** The rate of each step, as the weights felt it. It must also be the one that was reported. */
async function ratesOf(options, rows = 1) {
  const model = await climber();
  await model.pause();
  const fit = model.fit(climb(rows), { optimizer: sgd(1), batchSize: 1, ...options });
  const rates = [];
  for (let height = 0, progress; (progress = await model.step()); height += rates.at(-1)) {
    rates.push((await heightOf(model)) - height);
    near(progress.learningRate, rates.at(-1));
  }
  await fit;
  return rates;
}

test('each schedule gives its rates', async () => {
  near(await ratesOf({ epochs: 5, schedule: { type: 'step', every: 2, factor: 0.5 } }), [1, 1, 0.5, 0.5, 0.25]);
  near(await ratesOf({ warmupSteps: 4 }, 5), [0.25, 0.5, 0.75, 1, 1]);
  near(await ratesOf({ epochs: 5, warmupSteps: 2, schedule: { type: 'cosine' } }), [0.5, 1, 1, 0.75, 0.25]);
  near(await ratesOf({ schedule: { type: 'cosine', steps: 2, factor: 0.2 } }, 4), [1, 0.6, 0.2, 0.2]);
  // The validation loss is least after the second epoch.
  const schedule = { type: 'plateau', patience: 2, factor: 0.5 };
  near(await ratesOf({ epochs: 7, validation: climb(1, 2), schedule }), [1, 1, 1, 1, 0.5, 0.5, 0.25]);
});

test('a rate set in mid-run takes effect at the next step, under the schedule, and is saved', async () => {
  const model = await climber();
  await assert.rejects(model.setLearningRate(1), { code: 'invalidOption', message: /no optimiser yet/ });
  await model.pause();
  const fit = model.fit(climb(4), { optimizer: sgd(4), batchSize: 1, warmupSteps: 4 });
  await model.step();
  await model.setLearningRate(8);
  await model.resume();
  await fit;
  assert.equal(await heightOf(model), 1 + 4 + 6 + 8);
  const copy = await loadModel(await model.save());
  await copy.fit(climb(1));
  assert.equal(await heightOf(copy), 19 + 8);
});

test('validation is evaluate after each epoch, and leaves training as it was', async () => {
  const [plain, watched, validation] = [await fresh(), await fresh(), rowsOf(makeData(90), 50, 90)];
  const seen = [];
  const { history } = await watched.fit(data, { epochs: 2, validation, onEpoch: (epoch) => seen.push(epoch) });
  assert.deepEqual(seen, history);
  for (const [i, epoch] of history.entries()) {
    const [alone] = (await plain.fit(data)).history;
    assert.deepEqual(epoch, { ...alone, epoch: i + 1, validation: await plain.evaluate(validation) });
  }
});

test('a split of label-sorted data is stratified, and the same in every call', async () => {
  // The model always says class 0, so its accuracy is that class's share. Its loss tells the rows apart.
  const sorted = {
    x: { shape: [100], data: Float32Array.from({ length: 100 }, (_, i) => 1 + Math.sqrt(i)) },
    y: { shape: [100], data: new Int32Array(100).fill(1, 70).fill(2, 90) },
  };
  const split = async (seed) => {
    const model = await createModel(
      { input: [1], layers: [{ type: 'dense', units: 3 }], loss: 'crossEntropy' },
      { seed },
    );
    await model.setWeights({ 'dense1.weight': floats([1, 3], 1, 0, 0) });
    const options = { optimizer: sgd(0), validation: 0.2, shuffle: false };
    const [first, second] = [await model.fit(sorted, options), await model.fit(sorted, options)];
    assert.deepEqual(first, second);
    const [{ loss, accuracy, validation }] = first.history;
    assert.deepEqual([accuracy, validation.accuracy], [0.7, 0.7]);
    near(0.8 * loss + 0.2 * validation.loss, (await model.evaluate(sorted)).loss, 1e-5);
    return validation.loss;
  };
  assert.notEqual(await split(1), await split(2));
});

test('a split leaves the only example of a class to be trained on', async () => {
  // The model always says class 1, and the running total alone would hold that row out.
  const model = await fresh({ input: [1], layers: [{ type: 'dense', units: 3 }], loss: 'crossEntropy' });
  await model.setWeights({ 'dense1.bias': floats([3], 0, 1, 0) });
  const rare = { x: climb(10).x, y: floats([10], 0, 0, 1, 2, 2, 2, 2, 2, 2, 2) };
  const [epoch] = (await model.fit(rare, { optimizer: sgd(0), validation: 0.2 })).history;
  assert.deepEqual([epoch.accuracy, epoch.validation.accuracy], [1 / 8, 0]);
});

test("a short batch's unused rows stay finite through batch norms whose real rows are all alike", async () => {
  const layers = Array.from({ length: 12 }, () => ({ type: 'batchNorm' }));
  const model = await fresh({ input: [1], layers, loss: 'mse' });
  const alike = { x: floats([6], 1, 0, 0, 0, 0, 0), y: climb(6, 1).y };
  const { history } = await model.fit(alike, { optimizer: sgd(0), batchSize: 4, shuffle: false });
  // The first batch comes out with a variance of 1, and the second as zeros.
  near(history[0].loss, (4 * 2 + 2 * 1) / 6, 1e-3);
});

test("a large vocabulary's gradient sums over the uses of each id", async () => {
  const [vocabulary, ids] = [300_001, [300_000, 7, 0, 7, 123_457]];
  const layers = [{ type: 'embedding', vocabulary, units: 2, initializer: 'zeros' }];
  const model = await fresh({ input: [5], layers, loss: 'mse' });
  const y = floats([1, 5, 2], 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
  const slopes = (await model.getGradients({ x: floats([1, 5], ...ids), y }))['embedding1.weight'].data;
  const expected = new Float32Array(2 * vocabulary);
  for (const [i, target] of y.data.entries()) expected[2 * ids[i >> 1] + (i % 2)] -= target / 5;
  assert.equal(
    slopes.findIndex((slope, i) => !(Math.abs(slope - expected[i]) < 1e-5)),
    -1,
  );
});

test('a model that blew up with the doctor off can be saved and trained again', async () => {
  const make = () => fresh({ input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' });
  const [line, wild] = [climb(1), 1e38];
  const [set, first] = [await make(), await make()];
  const { history } = await set.fit(line, { optimizer: { ...ADAM, learningRate: wild }, epochs: 4, doctor: false });
  assert.ok(!Number.isFinite(history.at(-1).loss));
  // The size of the step shows that Adam's bias corrections began again.
  const again = await loadModel(await set.save());
  for (const model of [again, first]) await model.fit(line, { optimizer: ADAM });
  assert.deepEqual(await weightsOf(again), await weightsOf(first));

  const stopped = await make();
  const onEpoch = () => stopped.setLearningRate(wild);
  const result = await stopped.fit(line, {
    optimizer: ADAM,
    epochs: 9,
    validation: line,
    earlyStopping: {},
    onEpoch,
    doctor: false,
  });
  assert.deepEqual([result.history.at(-1).loss, result.bestEpoch], [NaN, 1]);
  const copy = await loadModel(await stopped.save());
  await copy.fit(line, { optimizer: ADAM });
  near(await heightOf(copy), 2 * ADAM.learningRate);
});

test('early stopping ends a stalled fit and restores the best weights', async () => {
  const stop = async (earlyStopping, epochs = 99) => {
    const model = await climber();
    const result = await model.fit(climb(1), { optimizer: sgd(1), epochs, validation: climb(1, 3), earlyStopping });
    return [result.history.length, result.bestEpoch, await heightOf(model)];
  };
  assert.deepEqual(await stop({}), [6, 3, 3]);
  assert.deepEqual(await stop({ patience: 1, restoreBest: false }), [4, 3, 4]);
  assert.deepEqual(await stop({ patience: 1, minDelta: 1 }), [2, 1, 1]);
  assert.deepEqual(await stop({}, 4), [4, 3, 3]);
  assert.deepEqual(await stop({}, 2), [2, 2, 2]);
});

test('early stopping can watch the training accuracy', async () => {
  const earlyStopping = { monitor: 'accuracy' };
  const { history, bestEpoch } = await (await fresh()).fit(data, { optimizer: ADAM, epochs: 500, earlyStopping });
  const accuracies = history.map(({ accuracy }) => accuracy);
  assert.deepEqual([bestEpoch, history.length], [accuracies.indexOf(Math.max(...accuracies)) + 1, bestEpoch + 3]);
});

test('evaluate weighs examples over the whole data, whatever its batches', async () => {
  const [model, many] = [await fresh(), makeData(600)];
  const sampleWeights = { shape: [600], data: new Uint8Array(600).fill(3, 0, 10).fill(1, 590) };
  const [head, tail] = [await model.evaluate(rowsOf(many, 0, 10)), await model.evaluate(rowsOf(many, 590, 600))];
  near((await model.evaluate({ ...many, sampleWeights })).loss, 0.75 * head.loss + 0.25 * tail.loss);
});

test('a frozen layer keeps its weights, and has no gradient and no optimiser state', async () => {
  const model = await fresh();
  await model.fit(data, { optimizer: ADAM });
  await model.setTrainable({ dense1: false });
  assert.equal(model.spec.layers[1].trainable, false);
  const before = await model.getWeights();
  const copy = await loadModel(await model.save());
  for (const each of [model, copy]) await each.fit(data);
  const [after, file] = [await model.getWeights(), await model.save()];
  assert.deepEqual(after['dense1.weight'], before['dense1.weight']);
  assert.notDeepEqual(after['dense2.weight'], before['dense2.weight']);
  assert.deepEqual(await copy.save(), file);
  assert.deepEqual(Object.keys(await model.getGradients(data)), ['dense2.weight', 'dense2.bias']);
  assert.doesNotMatch(Buffer.from(file).toString('latin1'), /optimizer\/dense1/);

  // After thawing, it trains as a new model with those weights would.
  const twin = await fresh();
  await twin.setWeights(after);
  await model.setTrainable({ dense1: true });
  for (const each of [model, twin]) await each.fit(data, { optimizer: ADAM, shuffle: false });
  assert.deepEqual(await weightsOf(model), await weightsOf(twin));

  await model.setTrainable({ dense1: false, dense2: false });
  await assert.rejects(model.fit(data), { code: 'invalidOption', message: /every layer is frozen/ });
});

test('a block freezes the layers inside it, and a name inside overrides it', async () => {
  const dense = { type: 'dense', units: 2 };
  const joined = { type: 'parallel', branches: [[dense], [dense]] };
  const block = { shortcut: [{ ...dense, units: 4 }], type: 'residual', layers: [joined] };
  const model = await fresh({ input: [2], layers: [block, dense], loss: 'mse' });
  const learners = async () => (await model.summary()).layers.flatMap((row) => (row.trainable ? [row.name] : []));
  await model.setTrainable({ residual1: false });
  assert.deepEqual(await learners(), ['dense4']);
  await model.setTrainable({ dense2: true });
  assert.deepEqual(await learners(), ['residual1', 'parallel1', 'dense2', 'dense4']);
  await model.setTrainable({ dense3: true, residual1: false, dense4: false });
  assert.deepEqual(await learners(), ['residual1', 'dense3']);
});

test('the summary counts shapes, parameters and arithmetic', async () => {
  const model = await fresh();
  await model.setTrainable({ dense2: false });
  const row = (name, type, output, parameters, flops, trainable = true) => {
    return { name, type, depth: 0, output: [output], parameters, flops, trainable };
  };
  const layers = [
    row('flatten1', 'flatten', 6, 0, 0),
    row('dense1', 'dense', 9, 63, 2 * 54 + 9 + 9),
    row('dense2', 'dense', 3, 30, 2 * 27 + 3, false),
  ];
  assert.deepEqual(await model.summary(), { layers, parameters: 93, trainableParameters: 63, flops: 183 });
});

test('nothing compiles once the first step has run', async (t) => {
  const layers = SPEC.layers.toSpliced(2, 0, { type: 'batchNorm' }, { type: 'dropout', rate: 0.2 });
  const spies = ['compile', 'instantiate'].map((name) => t.mock.method(WebAssembly, name));
  const compilations = () => spies.reduce((sum, spy) => sum + spy.mock.callCount(), 0);
  const chunks = () => [makeData(700), makeData(3), makeData(0), makeData(41)];
  const plateau = { type: 'plateau', patience: 1, minDelta: 9 };
  for (const [source, validation, batchSize] of [
    [makeData(203), 0.3, 8],
    [chunks, makeData(77), 512],
  ]) {
    const model = await fresh({ ...SPEC, layers });
    const before = compilations();
    await model.pause();
    const fit = model.fit(source, {
      epochs: 3,
      batchSize,
      validation,
      clipNorm: 1,
      schedule: plateau,
      earlyStopping: {},
    });
    await model.step();
    const afterFirst = compilations();
    assert.ok(afterFirst > before);
    await model.setLearningRate(0.1);
    await model.learn(makeData(2), { gentle: false });
    await model.resume();
    assert.equal((await fit).history.length, 3);
    assert.equal(compilations(), afterFirst);
    // Corrections share one program of their own.
    await model.learn(makeData(2));
    await model.learn({ ...makeData(1), sampleWeights: floats([1], 2) }, { epochs: 3 });
    assert.equal(compilations(), afterFirst + 1);
  }
});

test('a long stream needs no more device memory than its first chunks', async (t) => {
  const grow = t.mock.method(WebAssembly.Memory.prototype, 'grow');
  const [model, chunk] = [await fresh(), makeData(20_000)];
  let early;
  function* chunks() {
    for (let i = 0; i < 60; i++) {
      if (i === 3) early = grow.mock.callCount();
      yield rowsOf(chunk, (i * 997) % 5000, 20_000);
    }
  }
  await model.fit(chunks, { batchSize: 2048 });
  assert.ok(early > 0);
  assert.equal(grow.mock.callCount(), early);
});

test('the proximal term pulls towards the weights at the last reset', async () => {
  const model = await climber();
  const options = { optimizer: { ...sgd(1), proximal: 0.5 }, batchSize: 1 };
  await model.fit(climb(1), { optimizer: sgd(4) });
  await model.fit(climb(3), options);
  near(await heightOf(model), 4 + 1 + 0.5 + 0.25);

  const copy = await loadModel(await model.save());
  await copy.fit(climb(1), options);
  near(await heightOf(copy), 5.75 + 0.125);
  await model.fit(climb(2), { ...options, resetOptimizer: true });
  near(await heightOf(model), 5.75 + 1 + 0.5);
});

test('resetOptimizer trains as a new model with the same weights would', async () => {
  const [used, unused] = [await fresh(), await fresh()];
  const options = { optimizer: ADAM, shuffle: false, epochs: 2 };
  await used.fit(data, options);
  await unused.setWeights(await used.getWeights());
  await used.fit(data, { ...options, resetOptimizer: true });
  await unused.fit(data, options);
  assert.deepEqual(await weightsOf(used), await weightsOf(unused));
});
