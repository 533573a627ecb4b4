// Arrays, tensors and photos in a federation.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { evaluate, loadBackbone, predict, readPhotos } from '../../../dist/data.js';
import { simulate } from '../../../dist/federation.js';
import { idxFile } from '../../data/idx-file.mjs';
import { normal, seeded } from '../../data/table/support.mjs';
import { BACKBONES, madeUpWeights, stripeFiles } from '../../data/photos/support.mjs';
import { mnistFolder, readDigits } from '../../support/datasets.mjs';
import { agree, codesOf, MODEL, modelOf, sites, taskOf } from './support.mjs';

const ARRAYS = taskOf({ kind: 'arrays' });
const digits = readDigits(mnistFolder(), 'train', 1500);

function digitsOf(isWanted, shape = [28, 28]) {
  const rows = [...digits.y.data.keys()].filter((row) => isWanted(digits.y.data[row], row));
  const data = new Uint8Array(784 * rows.length);
  rows.forEach((row, i) => data.set(digits.x.data.subarray(784 * row, 784 * (row + 1)), 784 * i));
  return {
    x: { shape: [rows.length, ...shape], data },
    y: { shape: [rows.length], data: Int32Array.from(rows, (row) => digits.y.data[row]) },
  };
}

function npy({ shape, data }) {
  const type = data instanceof Uint8Array ? '|u1' : '<i4';
  const header = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }\n`;
  return new Blob([Buffer.from('934e554d50590100', 'hex'), Uint16Array.of(header.length), header, data]);
}

test('digits as tensors, IDX files and NumPy files, with classes missing at each site, train one model', async () => {
  const [a, b, c] = [0, 1, 2].map((site) =>
    digitsOf(
      (digit, row) => row < 1200 && row % 3 === site && digit % 3 !== site,
      [[784], [28, 28], [28, 28, 1]][site],
    ),
  );
  const idx = ({ shape, data }) => idxFile('uint8', shape, data);
  const all = [
    a,
    [new File([gzipSync(idx(b.x))], 'train-images-idx3-ubyte.gz'), new File([idx(b.y)], 'train-labels.idx1-ubyte')],
    { x_train: npy(c.x), y_train: npy(c.y) },
  ];
  const layers = [
    { type: 'dense', units: 32, activation: 'relu' },
    { type: 'dense', units: 10 },
  ];
  const task = {
    title: 'A test',
    data: ARRAYS.data,
    spec: { input: [784], layers, loss: 'crossEntropy' },
    rounds: 12,
    seed: 1,
  };
  const unseen = digitsOf((_, row) => row >= 1200, [784]);
  const { model, history } = await simulate({ task, sites: all, test: unseen, model: MODEL });
  assert.deepEqual(model.labels, [...'0123456789']);
  assert.ok(history.at(-1).test.accuracy > 0.75, String(history.at(-1).test.accuracy));
  const shaped = { ...unseen, x: { ...unseen.x, shape: [300, ...model.preprocessing.shape] } };
  assert.ok(
    Math.abs((await evaluate(model, shaped)).metrics.accuracy.model.value - history.at(-1).test.accuracy) < 1e-6,
  );
  await model.dispose();
});

test('arrays of floats are scaled as the joined arrays are, and a site of another shape is outvoted', async () => {
  const random = seeded(3);
  const part = (rows, centre, width = 2) => ({
    x: {
      shape: [rows, width],
      data: Float32Array.from({ length: rows * width }, (_, i) => 1e4 * (i % width) + centre + normal(random)),
    },
    y: { shape: [rows], data: Float32Array.from({ length: rows }, () => 50 * centre + random()) },
  });
  const parts = [part(30, 0), part(200, 7)];
  const task = taskOf({ kind: 'arrays', test: 0 });
  const { plan } = await agree(task, parts);
  const joined = (role, width, channel) =>
    parts.flatMap((own) => [...own[role].data].filter((_, i) => i % width === channel));
  for (const [role, width, channel] of [
    ['x', 2, 0],
    ['x', 2, 1],
    ['y', 1, 0],
  ]) {
    const values = joined(role, width, channel);
    const mean = values.reduce((a, b) => a + b) / values.length;
    const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
    const { means, scales } = plan.preprocessing[role];
    assert.ok(Math.abs(means[channel] / mean - 1) < 1e-12 && Math.abs(scales[channel] / deviation - 1) < 1e-10);
  }
  const mixed = await agree(task, [part(40, 0, 3), ...parts]);
  assert.deepEqual([mixed.plan.preprocessing.x, codesOf(mixed.plan.warnings)], [plan.preprocessing.x, ['otherShape']]);
  await assert.rejects(mixed.opened[0].adopt(mixed.plan), /examples are \[2\], but these are \[3\]/);
});

test('pixels and floats are never mixed, and a spec keeps the classes that no site has yet', async () => {
  const bytes = digitsOf((digit, row) => row < 200 && digit < 2);
  const floats = { ...bytes, x: { ...bytes.x, data: Float32Array.from(bytes.x.data, (value) => value / 255) } };
  for (const [all, message] of [
    [[bytes, bytes, floats], /give the inputs as uint8/],
    [[floats, floats, bytes], /federation takes floats/],
  ]) {
    const { plan, opened } = await agree(ARRAYS, all);
    await assert.rejects(opened[2].adopt(plan), message);
  }
  const spec = { input: [784], layers: [{ type: 'dense', units: 10 }], loss: 'crossEntropy' };
  assert.equal((await agree(taskOf(ARRAYS.data, { spec }), [bytes])).plan.labels.length, 10);
});

test('tensors go to the spec as they are', async () => {
  const spec = { input: [2], layers: [{ type: 'embedding', tokens: 9, units: 2 }], loss: 'mse' };
  const task = taskOf({ kind: 'tensors', test: 0 }, { spec });
  const data = {
    x: { shape: [6, 2], data: Int32Array.from({ length: 12 }, (_, i) => i % 9) },
    y: { shape: [6, 2, 2], data: new Float32Array(24).fill(3) },
  };
  const { plan, opened } = await agree(task, [data]);
  assert.deepEqual([plan.spec, (await opened[0].adopt(plan)).train], [spec, data]);
  await assert.rejects(sites.openSite(task, { x: data.y, y: data.y }), /takes \[n, 2\], but x is \[6, 2, 2\]/);
});

const shouted = (files) => files.map(({ name, data }) => ({ name: name.toUpperCase(), data }));

test('photo folders agree on their classes whatever the letter case, and train a small network', async () => {
  const task = { title: 'A test', data: { kind: 'photos', size: 16 }, rounds: 6, seed: 1 };
  const all = [stripeFiles(12), shouted(stripeFiles(12, 20)), stripeFiles(12, 40)];
  const { model } = await simulate({ task, sites: all, model: MODEL });
  assert.deepEqual(model.labels, ['across', 'down']);
  assert.ok((await evaluate(model, stripeFiles(10, 60))).metrics.accuracy.model.value >= 0.9);
  await model.dispose();
  await assert.rejects(sites.openSite(task, await readPhotos(stripeFiles(1), { size: 32 })), /read with the size 16/);
});

test('with a backbone only the head is shared, and the finished model takes photos', async () => {
  const backbone = await loadBackbone({ file: madeUpWeights(BACKBONES[0]) });
  const privacy = { epsilon: Infinity, delta: 1e-5 };
  const task = taskOf({ kind: 'photos', backbone: backbone.name, size: 32, test: 0 });
  const { plan, opened } = await agree(task, [stripeFiles(3)], { backbone, device: { backend: 'wasm', threads: 1 } });
  const [{ train }, head] = [await opened[0].adopt(plan), await modelOf(plan, { privacy })];
  assert.deepEqual(train.x.shape, [6, 1024]);
  await head.fit(train, plan.fit);
  const whole = await sites.finishModel(plan, head, { ...MODEL, backbone });
  const [{ data }, { predictions }] = [await head.predict(train.x), await predict(whole, stripeFiles(3))];
  assert.notEqual(data[0], 0.5);
  assert.deepEqual(whole.privacy, { ...privacy, steps: 0 });
  predictions.forEach(({ probabilities }, i) => assert.ok(Math.abs(probabilities[0] - data[2 * i]) < 1e-4));
  await Promise.all([head.dispose(), whole.dispose()]);
});
