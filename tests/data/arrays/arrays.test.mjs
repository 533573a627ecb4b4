// Reading what NumPy wrote (see make_fixtures.py), and learning from arrays.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { evaluate, predict, prepareArrays, readArrays, readNpy, readNpz, train } from '../../../dist/data.js';
import { loadModel } from '../../../dist/index.js';
import { homegrad, write } from '../../cli/harness.mjs';
import { idxFile } from '../idx-file.mjs';
import { noise } from '../series/support.mjs';
import { mnistFolder, readDigits } from '../../support/datasets.mjs';

const MODEL = { backend: 'wasm', threads: 1, seed: 1 };
const GRID = { shape: [2, 3], data: Float32Array.of(0, 1, 2, 3, 4, 5) };
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

function npy(descr, shape, data = new Uint8Array(), fortran = 'False') {
  const dict = `{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${shape},), }\n`;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(dict.length)}\x00${dict}`, 'latin1'),
    new Uint8Array(data.buffer),
  ]);
}

test('every plain dtype reads as NumPy has it, in both byte orders and both layouts', async () => {
  const answers = JSON.parse(fixture('types.json'));
  const arrays = Object.entries(await readNpz(fixture('types.npz')));
  assert.equal(arrays.length, 16 * 4 + 3);
  for (const [name, { shape, data }] of arrays) {
    const { values, ...expected } = answers[name.split(' ')[0]];
    const wanted = Array.isArray(values) ? values : values.split(' ').filter(Boolean).map(Number);
    assert.deepEqual({ shape, type: data.constructor.name, values: [...data] }, { ...expected, values: wanted }, name);
  }
});

test('each header version reads, and so do stored, deflated and ZIP64 archives', async () => {
  for (const version of [1, 2, 3]) assert.deepEqual(await readNpy(fixture(`version${version}.npy`)), GRID);
  for (const name of ['stored', 'zip64', 'zip64-deflated']) {
    assert.deepEqual(await readNpz(fixture(`${name}.npz`)), {
      arr_0: GRID,
      y: { shape: [2], data: Int32Array.of(0, 1) },
    });
  }
});

test('a Fortran array of many pieces is put in order', async () => {
  const stored = new Float64Array(300 * 500).map((_, i) => (i % 300) * 500 + Math.floor(i / 300));
  const { data } = await readNpy(npy('<f8', [300, 500], stored, 'True'));
  assert.ok(data.length === stored.length && data.every((value, i) => value === i));
});

test('pickles, damage and sizes past the limit are refused with the cause', async () => {
  const refused = {
    pickled: /pickled/,
    structured: /named fields/,
    dates: /'<M8\[D\]'/,
    long: /value 1 .* int32/,
    unsigned: /int32/,
    huge: /value 2 .* float32/,
  };
  for (const [name, message] of Object.entries(refused)) {
    await assert.rejects(readNpz(fixture('refused.npz'), { names: [name] }), { code: 'invalidFile', message });
  }
  assert.deepEqual(await readNpz(fixture('refused.npz'), { names: ['grid'] }), { grid: GRID });
  const file = fixture('version1.npy');
  for (const size of [0, 3, 11, 60, 128, file.length - 1])
    await assert.rejects(readNpy(file.subarray(0, size)), /empty|truncated/);
  await assert.rejects(readNpy(Buffer.concat([file, file])), /numpy.savez/);
  await assert.rejects(readNpy(file.with(6, 4)), { code: 'unsupportedVersion' });
  await assert.rejects(readNpy(npy('<f4', [1e15, 1e15])), { code: 'tooLarge' });
  await assert.rejects(readNpy(fixture('stored.npz')), /read it as .npz/);
  await assert.rejects(readNpz(fixture('stored.npz').subarray(0, 300)), /truncated or damaged/);
  await assert.rejects(
    readArrays({ x: GRID, y: npy('|u1', [3], new Uint8Array(3)) }),
    /"x" is \[2, 3\] and "y" is \[3\]/,
  );
  await assert.rejects(readArrays({ a: GRID }), /found "a"/);
});

test('digits with string labels train a network that stands alone', async (t) => {
  const part = (name, rows) => {
    const { x, y } = readDigits(mnistFolder(), name, rows);
    return [
      { shape: [rows, 28, 28], data: x.data },
      { shape: [rows], data: Array.from(y.data, (digit) => `d${digit}`) },
    ];
  };
  const [[X_train, y_train], [X_test, y_test]] = [part('train', 500), part('t10k', 200)];
  const problem = await prepareArrays(await readArrays({ X_train, y_train, X_test, y_test }));
  const { model, report } = await train(problem, { model: MODEL, epochs: 6 });
  const copy = await loadModel(await model.save(), MODEL);
  t.after(() => Promise.all([model.dispose(), copy.dispose()]));
  const { value } = report.metrics.accuracy.model;
  assert.ok(report.examples === 200 && value > 0.75, String(value));
  const { predictions } = await predict(copy, X_test);
  assert.equal(predictions.filter((label, i) => label === y_test.data[i]).length / 200, value);
  assert.equal((await evaluate(copy, { x: X_test, y: y_test })).metrics.accuracy.model.value, value);
  await assert.rejects(predict(copy, GRID), /\[n, 28, 28\] but got \[2, 3\]/);
});

test('channels move last, one-hot rows are classes, and scaling sees the training rows alone', async () => {
  const x = { shape: [20, 2, 5, 5], data: new Float32Array(1000).map((_, i) => (i % 50 < 25 ? i % 25 : 7)) };
  const y = { shape: [20, 2], data: new Int32Array(40).map((_, i) => Number(i % 4 === 0 || i % 4 === 3)) };
  const wild = { ...x, data: x.data.map(() => 1e6) };
  const { data, labels, preprocessing } = await prepareArrays(await readArrays({ x, y, x_test: wild, y_test: y }));
  assert.deepEqual(
    [labels, data.x.shape.slice(1), preprocessing.x.means.map(Math.round)],
    [
      ['0', '1'],
      [5, 5, 2],
      [12, 7],
    ],
  );
  assert.deepEqual(
    [...data.x.data.subarray(0, 4)].map((value) => Math.round(value * Math.sqrt(52))),
    [-12, 0, -11, 0],
  );
});

test("the command line learns a regression from a folder, and answers in the user's units", async () => {
  const random = noise(1);
  const x = new Float32Array(600).map((_, i) => (i % 2 ? 1000 : 0.01) * random());
  const y = new Float32Array(300).map((_, i) => 5000 + 1e4 * Math.abs(x[2 * i]) + x[2 * i + 1] / 50);
  write({ 'set/X.npy': npy('<f4', [300, 2], x), 'set/y.npy': npy('<f4', [300], y) });
  const run = async (line) => {
    const { code, stdout, stderr } = await homegrad(line);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  assert.match(await run('inspect set'), /train x +\[300, 2\] +float32/);
  const { r2, metrics } = JSON.parse(await run('train set --epochs 40 --json'));
  assert.ok(r2 > 0.95 && metrics.r2.linear.value < 0.5, JSON.stringify(metrics.r2));
  assert.equal(JSON.parse(await run('evaluate model.safetensors set --json')).rows, 300);
  const [header, ...lines] = (await run('predict model.safetensors set/X.npy')).trim().split('\n');
  assert.ok(header === 'prediction' && lines.length === 300 && lines.every((line, i) => Math.abs(line - y[i]) < 25));
});

test('a model of version 1 answers as it did when it was saved', async (t) => {
  const model = await loadModel(fixture('../samples/arrays-v1.safetensors'), MODEL);
  t.after(() => model.dispose());
  const { predictions } = await predict(model, { shape: [1, 2], data: Float32Array.of(90, 10) });
  assert.ok(Math.abs(predictions[0] - 530.264) < 1e-3);
});

test('a list of IDX files is read by its names, and its test pair is the one that is scored', async () => {
  const pair = (prefix, count, first) => {
    const pixels = Array.from({ length: 4 * count }, (_, i) => (first + 7 * i) % 256);
    const labels = Array.from({ length: count }, (_, i) => i % 2);
    return [
      new File([gzipSync(idxFile('uint8', [count, 2, 2], pixels))], `${prefix}-images-idx3-ubyte.gz`),
      new File([idxFile('uint8', [count], labels)], `${prefix}-labels.idx1-ubyte`),
    ];
  };
  const arrays = await readArrays([...pair('train', 20, 0), ...pair('t10k', 6, 1)]);
  assert.deepEqual(
    [arrays.train.x.shape, [...arrays.test.y.data]],
    [
      [20, 2, 2],
      [0, 1, 0, 1, 0, 1],
    ],
  );
  const { split, labels, data, fit } = await prepareArrays(arrays);
  assert.deepEqual([split, labels, data.y.shape[0] + fit.validation.y.shape[0]], ['given', ['0', '1'], 20]);
});
