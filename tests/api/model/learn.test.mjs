// learn() takes up what it is shown, and a few right examples never ruin a trained model.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { prepareTable, readTable } from '../../../dist/data.js';
import { createModel, loadModel } from '../../../dist/index.js';
import {
  adam,
  classifier,
  curve,
  dense,
  examples,
  largest,
  regressor,
  sgd,
} from '../../engine/diagnostics/problems.mjs';
import { mnistFolder, readDigits } from '../../support/datasets.mjs';
import { cases } from '../../support/extent.mjs';

const OPTIONS = { backend: 'wasm', threads: 1, tune: false };
const SEEDS = cases([1], 2, 3, 4, 5);
const [cosine, norm, relu] = [{ type: 'cosine' }, { type: 'batchNorm' }, dense(32, 'relu')];

function pick({ x, y }, rows) {
  const take = ({ shape, data }) => {
    const size = data.length / shape[0];
    const values = rows.flatMap((row) => [...data.subarray(row * size, (row + 1) * size)]);
    return { shape: [rows.length, ...shape.slice(1)], data: data.constructor.from(values) };
  };
  return { x: take(x), y: take(y) };
}
const range = (count, first = 0) => Array.from({ length: count }, (_, i) => first + i);

async function table(name, options) {
  const bytes = readFileSync(new URL(`../../../node_modules/vega-datasets/data/${name}`, import.meta.url));
  return prepareTable(await readTable(new Blob([bytes])), options);
}

const PROBLEMS = {
  'penguins with the defaults': () => table('penguins.json', { target: 'Species' }),
  'a regression on cars': () => table('cars.json', { target: 'Miles_per_Gallon', ignore: ['Name'] }),
  'batch norm on cars, which come sorted by year': async () => {
    const { spec, data, fit } = await PROBLEMS['a regression on cars']();
    return { spec: { ...spec, layers: [relu, norm, relu, norm, dense(1)] }, data, fit };
  },
  'batch norm and early stopping': () => ({
    spec: classifier(relu, norm),
    data: examples(512, largest()),
    fit: { optimizer: adam(0.02), epochs: 30, validation: 0.2, earlyStopping: {} },
  }),
  'momentum at a constant rate': () => ({
    spec: regressor(relu, relu),
    data: examples(512, (row, random) => curve(row) + random() / 2),
    fit: { optimizer: sgd(0.05, { momentum: 0.9 }), epochs: 20 },
  }),
  'label smoothing and RMSProp': () => ({
    spec: { ...classifier(relu), loss: { type: 'crossEntropy', labelSmoothing: 0.2 } },
    data: examples(512, largest()),
    fit: { optimizer: { type: 'rmsprop' }, epochs: 20, schedule: { type: 'step', every: 8 } },
  }),
  'images with batch norm': async () => ({
    spec: {
      input: [28, 28, 1],
      layers: [
        { type: 'conv2d', filters: 8, kernel: 4, stride: 3, activation: 'relu' },
        norm,
        { type: 'flatten' },
        dense(10),
      ],
      loss: 'crossEntropy',
    },
    data: readDigits(await mnistFolder(), 'train', 640),
    fit: { optimizer: adam(0.01), epochs: 4, schedule: cosine },
  }),
};

for (const [name, make] of Object.entries(PROBLEMS)) {
  test(`right examples do no harm, and a correction is taken up: ${name}`, async () => {
    const { spec, data, fit } = await make();
    for (const seed of SEEDS) {
      const model = await createModel(spec, { ...OPTIONS, seed });
      await model.fit(data, fit);
      const before = await model.evaluate(data);
      const isRegression = before.accuracy === undefined;
      const losses = [];
      for (const row of range(100)) losses.push((await model.evaluate(pick(data, [row]))).loss);
      const hardest = range(100).toSorted((a, b) => losses[b] - losses[a]);
      const alike = range(data.y.shape[0])
        .filter((row) => data.y.data[row] === data.y.data[0])
        .slice(0, 40);

      const bare = await createModel(spec, OPTIONS);
      await bare.setWeights(await model.getWeights());
      const file = await model.save();
      for (const [learner, calls] of [
        [model, range(10, 10 * seed).map((row) => [row])],
        [await loadModel(file, OPTIONS), hardest.slice(0, 10).map((row) => [row])],
        [await loadModel(file, OPTIONS), [range(2), range(5, 2), range(16, 7), alike, alike, alike]],
        [await loadModel(file, OPTIONS), [range(64), range(65, 64), range(33)]],
        [await loadModel(await bare.save(), OPTIONS), range(5).map((i) => hardest.slice(2 * i, 2 * i + 2))],
      ]) {
        for (const rows of calls) await learner.learn(pick(data, rows));
        const { loss, accuracy } = await learner.evaluate(data);
        const kept = isRegression ? loss < 1.3 * before.loss : accuracy > before.accuracy - 0.03;
        assert.ok(kept, `${JSON.stringify(before)} became ${loss}, ${accuracy} after ${calls.join(' ')}`);
        await learner.dispose();
      }

      const odd = pick(data, [0]);
      odd.y.data[0] = isRegression ? odd.y.data[0] + 1 : Number(!odd.y.data[0]);
      const first = await bare.learn(odd);
      const last = await bare.learn(odd, { epochs: 40 });
      assert.ok(isRegression ? last.loss < first.loss / 10 : last.accuracy === 1);
      await bare.dispose();
    }
  });
}

test('a new model learns from examples that come one at a time, and so does one that has hardly been fitted', async () => {
  const [data, unseen] = [examples(1000, largest()), examples(500, largest(), { seed: 2 })];
  for (const isFitted of [false, true]) {
    const model = await createModel(classifier(relu), { ...OPTIONS, seed: 1 });
    if (isFitted) await model.fit(pick(data, range(32)));
    for (const row of range(1000)) await model.learn(pick(data, [row]));
    assert.ok((await model.evaluate(unseen)).accuracy > 0.88);
  }
});

test('a model that has hardly been fitted learns from whole batches', async () => {
  const [data, unseen] = [examples(1000, largest()), examples(500, largest(), { seed: 2 })];
  const model = await createModel(classifier(relu), { ...OPTIONS, seed: 1 });
  await model.fit(pick(data, range(32)));
  await model.learn(data, { epochs: 5 });
  assert.ok((await model.evaluate(unseen)).accuracy > 0.88);
});

test('a model that only learn has trained goes on from its file, and takes a smaller batch as a correction', async () => {
  const data = examples(800, largest());
  const model = await createModel(classifier(relu, norm), { ...OPTIONS, seed: 1 });
  await model.learn(pick(data, range(16)));
  const copy = await loadModel(await model.save(), OPTIONS);
  for (const each of [model, copy]) await each.learn(pick(data, range(16, 16)));
  assert.deepEqual(await copy.save(), await model.save());
  const means = async () => (await model.getWeights())['batchNorm1.runningMean'].data;
  const before = await means();
  assert.ok(before.some((mean) => mean !== 0));
  await model.learn(pick(data, range(2)));
  assert.deepEqual(await means(), before);
});

test('with gentle off, one example is one step of the optimiser at its full rate', async () => {
  const data = examples(64, largest());
  const model = await createModel(classifier(relu), { ...OPTIONS, seed: 1 });
  await model.fit(data, { optimizer: sgd(0.5), epochs: 2, schedule: cosine });
  const example = pick(data, [0]);
  const [before, slopes] = [await model.getWeights(), await model.getGradients(example)];
  await model.learn(example, { gentle: false });
  for (const [name, { data: values }] of Object.entries(await model.getWeights())) {
    values.forEach((value, i) => assert.ok(Math.abs(value - before[name].data[i] + 0.5 * slopes[name].data[i]) < 1e-6));
  }
});
