// Moving weights about: the forms that a file may take, a file without the optimiser, and filling part of a model.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';

import { readNpy, readTable } from '../../../dist/data.js';
import { createModel, importPyTorch, loadModel, readIdx } from '../../../dist/index.js';
import { idxFile } from '../../data/idx-file.mjs';

const OPTIONS = { backend: 'wasm', threads: 1, seed: 1 };
const x = { shape: [4, 3], data: Int32Array.of(0, 1, 2, 3, 4, 0, 1, 1, 4, 2, 3, 3) };
const y = { shape: [4], data: Int32Array.of(0, 1, 1, 0) };

const create = ({ vocabulary = 5, units = 4, classes = 2, seed = 1 } = {}) =>
  createModel(
    {
      input: [3],
      layers: [
        { type: 'embedding', name: 'words', vocabulary, units: 32 },
        { type: 'gru', name: 'reader', units },
        { type: 'dense', name: 'head', units: classes },
      ],
      loss: 'crossEntropy',
    },
    { ...OPTIONS, seed },
  );

/** The same bytes in every form that a call takes. */
function formsOf(bytes) {
  const within = (Buffer, offset) => {
    const view = new Uint8Array(new Buffer(bytes.length + 2 * offset), offset, bytes.length);
    view.set(bytes);
    return view;
  };
  return [
    within(ArrayBuffer, 3),
    new DataView(within(ArrayBuffer, 3).buffer, 3, bytes.length),
    within(ArrayBuffer, 0).buffer,
    within(SharedArrayBuffer, 0).buffer,
    within(runInNewContext('ArrayBuffer'), 0).buffer,
    new Blob([bytes]),
    new File([bytes], 'file'),
    new Response(bytes),
  ];
}

test('a file may be any view, a buffer, a Blob or a Response', async () => {
  const model = await create();
  const expected = await model.predict(x);
  for (const file of formsOf(await model.save())) {
    assert.deepEqual(await (await loadModel(file, OPTIONS)).predict(x), expected);
  }
  for (const file of formsOf(new TextEncoder().encode('a,b\n1,2\n3,4\n')))
    assert.equal((await readTable(file)).rows, 2);
  const pixels = { shape: [2, 2], data: Uint8Array.of(1, 2, 3, 4) };
  for (const file of formsOf(idxFile('uint8', pixels.shape, pixels.data)))
    assert.deepEqual(await readIdx(file), pixels);
});

test('a response that holds no file is refused with the reason', async () => {
  const read = new Response('text');
  await read.text();
  const broken = () => new Response(new ReadableStream({ pull: (stream) => stream.error(new Error('reset')) }));
  const model = await create();
  for (const call of [loadModel, readNpy, (file) => importPyTorch(model, file)]) {
    const refuses = (file, message) => assert.rejects(call(file), { code: 'invalidFile', message });
    await refuses(new Response('Not found', { status: 404 }), /has the status 404/);
    await refuses(read, /has been read already/);
    await refuses(broken(), /broke off/);
    await assert.rejects(call(Promise.resolve(read)), { message: /but got Promise; await it first/ });
  }
});

test('a file without the optimiser is a third of the size, answers the same, and trains as from new', async () => {
  const model = await create();
  await model.fit({ x, y }, { epochs: 3, classWeights: [0, 1] });
  const [whole, lean] = [await model.save(), await model.save({ optimizer: false })];
  const valuesOf = (file) => file.length - 8 - new DataView(file.buffer).getUint32(0, true);
  assert.equal(3 * valuesOf(lean), valuesOf(whole));

  const copy = await loadModel(lean, OPTIONS);
  assert.deepEqual(await copy.evaluate({ x, y }), await model.evaluate({ x, y }));
  assert.deepEqual(copy.history, model.history);
  assert.deepEqual(await model.save(), whole, 'the model itself keeps its optimiser');
  await Promise.all([copy.fit({ x, y }), model.fit({ x, y }, { resetOptimizer: true })]);
  assert.deepEqual(await copy.getWeights(), await model.getWeights());

  const refuses = (options, message) => assert.rejects(model.save(options), { code: 'invalidOption', message });
  await refuses({ optimizer: false, resumable: true }, /cannot be resumed without/);
  await refuses({ optimiser: false }, /optimizer/);
});

test('it keeps the labels, the preprocessing and what privacy has cost', async () => {
  for (const name of ['full', 'private']) {
    const model = await loadModel(readFileSync(new URL(`samples/model-v1-${name}.safetensors`, import.meta.url)));
    const copy = await loadModel(await model.save({ optimizer: false }));
    assert.ok(name === 'full' ? model.labels && model.preprocessing : model.privacy.epsilon > 0);
    for (const member of ['labels', 'preprocessing', 'privacy']) assert.deepEqual(copy[member], model[member]);
  }
});

test('partial fills an embedding and a head that have grown, and says so', async () => {
  const [small, large] = [await create(), await create({ vocabulary: 8, classes: 3, seed: 2 })];
  await small.fit({ x, y });
  const [old, fresh] = [await small.getWeights(), await large.getWeights()];
  await assert.rejects(large.setWeights(old), { code: 'invalidWeights', message: /partial: true/ });

  assert.deepEqual(await large.setWeights({ ...old, spare: y }, { partial: true }), {
    filled: ['reader.weight', 'reader.recurrentWeight', 'reader.bias', 'reader.recurrentBias'],
    partlyFilled: { 'words.weight': [5, 32], 'head.weight': [4, 2], 'head.bias': [2] },
    kept: [],
    unused: ['spare'],
  });
  const filled = await large.getWeights();
  assert.deepEqual(filled['words.weight'].data.subarray(5 * 32), fresh['words.weight'].data.subarray(5 * 32));
  const isNew = (_, i) => i % 3 === 2;
  assert.deepEqual(filled['head.weight'].data.filter(isNew), fresh['head.weight'].data.filter(isNew));
  const [was, is] = await Promise.all([small, large].map((model) => model.predict(x, { layer: 'head' })));
  is.data.filter((_, i) => !isNew(_, i)).forEach((logit, i) => assert.ok(Math.abs(logit - was.data[i]) < 1e-6));
});

test('partial passes over gates that have moved and weights that have shrunk, and still refuses mistakes', async () => {
  const old = await (await create({ classes: 3 })).getWeights();
  const model = await create({ units: 6, seed: 2 });
  const { filled, partlyFilled, kept, unused } = await model.setWeights(old, { partial: true });
  const others = Object.keys(old).slice(1);
  assert.deepEqual([filled, partlyFilled, kept, unused], [['words.weight'], {}, others, others]);

  const before = await model.getWeights();
  const refuses = (weights, options, message) => assert.rejects(model.setWeights(weights, options), { message });
  const spoilt = { 'words.weight': before['words.weight'], 'head.bias': { shape: [1], data: Float32Array.of(NaN) } };
  await refuses(spoilt, { partial: true }, /head.bias.* is NaN/);
  await refuses({ 'word.weight': old['words.weight'] }, { partial: true }, /no tensor fits a weight/);
  await refuses(old, { partail: true }, /did you mean "partial"/);
  assert.deepEqual(await model.getWeights(), before);
});

test('partial passes over rows that a flatten has moved, and fills those that only gained a tail', async () => {
  const grown = (units, classes) =>
    createModel({
      input: [3, 2],
      layers: [
        { type: 'dense', name: 'first', units },
        { type: 'dense', name: 'second', units },
        { type: 'flatten' },
        { type: 'layerNorm', name: 'norm' },
        { type: 'dense', name: 'head', units: classes },
      ],
      loss: 'crossEntropy',
    });
  const old = await (await grown(4, 2)).getWeights();
  const wider = await (await grown(5, 2)).setWeights(old, { partial: true });
  assert.deepEqual(wider.unused, ['norm.weight', 'norm.bias', 'head.weight']);
  assert.deepEqual(wider.partlyFilled['second.weight'], [4, 4]);
  const moreClasses = await (await grown(4, 3)).setWeights(old, { partial: true });
  assert.deepEqual(moreClasses.partlyFilled, { 'head.weight': [12, 2], 'head.bias': [2] });
});
