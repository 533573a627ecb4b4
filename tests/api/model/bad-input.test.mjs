// Bad input gets a HomegradError that names the place and the cure, and changes nothing.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, HomegradError, loadModel } from '../../../dist/index.js';
import { ADAM, makeData, SPEC } from './fixtures.mjs';

async function refuses(promise, code, message) {
  await assert.rejects(promise, HomegradError);
  await assert.rejects(promise, { code, message });
}

const withLayer = (layer) => ({ ...SPEC, input: [4], layers: [layer] });
const cycle = {};
cycle.input = cycle;

const SPECS = [
  [undefined, 'invalidSpec', /spec: expects an object/],
  [cycle, 'invalidSpec', /no cycles/],
  [{ ...SPEC, input: [0] }, 'invalidSpec', /input must be a list/],
  [{ ...SPEC, layers: [] }, 'invalidSpec', /at least one layer/],
  [{ ...SPEC, loss: 'crossentropy' }, 'invalidSpec', /did you mean "crossEntropy"/],
  [{ ...SPEC, loss: undefined }, 'invalidSpec', /spec: loss is missing/],
  [{ ...SPEC, loss: { type: 'huber', delta: 0 } }, 'invalidSpec', /loss \(huber\): delta must be/],
  [{ ...SPEC, loss: { type: 'mse', labelSmoothing: 0.1 } }, 'invalidSpec', /unknown option "labelSmoothing"/],
  [withLayer(null), 'invalidSpec', /layer 1: expects an object/],
  [withLayer({ type: 'dens', units: 3 }), 'invalidSpec', /layer 1: unknown type "dens"; did you mean "dense"/],
  [withLayer({ type: 'dense' }), 'invalidSpec', /layer 1 \(dense\): units is missing/],
  [withLayer({ type: 'dense', units: NaN }), 'invalidSpec', /units must be .* got "NaN"/],
  [withLayer({ type: 'dense', units: 3, activation: 'mish' }), 'invalidSpec', /unknown activation .*"relu"/],
  [withLayer({ type: 'dense', units: 3, activation: 'softmax' }), 'invalidSpec', /leave it out, since crossEntropy/],
  [
    { ...withLayer({ type: 'dense', units: 1, activation: 'sigmoid' }), loss: 'binaryCrossEntropy' },
    'invalidSpec',
    /ends in a sigmoid/,
  ],
  [withLayer({ type: 'dense', units: 2 ** 24 }), 'tooLarge', /layer 1 \(dense\).* use smaller layers/],
];
for (const [spec, code, message] of SPECS) test(`a spec: ${message}`, () => refuses(createModel(spec), code, message));

const OPTIONS = [
  [{ backend: 'webgl' }, 'invalidOption', /unknown backend "webgl"; did you mean/],
  [{ sed: 1 }, 'invalidOption', /did you mean "seed"/],
  [{ seed: 0.5 }, 'invalidOption', /seed must be a whole number/],
  [{ backend: 'webgl2' }, 'backendUnavailable', /webgl2/],
];
for (const [options, code, message] of OPTIONS) {
  test(`model options: ${message}`, () => refuses(createModel(SPEC, options), code, message));
}

const { x, y } = makeData(30_000);
const changed = ({ shape, data }, index, value, Type = data.constructor) => ({
  shape,
  data: Type.from(data).fill(value, index, index + 1),
});
const model = await createModel(SPEC, { seed: 1 });
await model.fit(makeData(10), { optimizer: ADAM });
const saved = await model.save();

function leavesModel(title, call, code, message) {
  test(`${title}: ${message}`, async () => {
    await refuses(call(), code, message);
    assert.deepEqual(await model.save(), saved);
  });
}

const DATA = [
  [undefined, /data: expects \{ x, y \}, but got undefined/],
  [Promise.resolve({ x, y }), /got Promise; await/],
  [{ y }, /x: expects a tensor, \{ shape, data \}, but got undefined/],
  [{ x: changed(x, 0, 0, Uint8ClampedArray), y }, /got Uint8ClampedArray; Uint8Array.from/],
  [{ x }, /y: expects a tensor/],
  [{ x: { ...x, data: [...x.data] }, y }, /x: data must be a Float32Array.* got Array/],
  [{ x: { ...x, shape: [30_000, 6] }, y }, /x: expects shape \[n, 3, 2\] .* got \[30000, 6\]/],
  [{ x: { ...x, shape: [9, 3, 2] }, y }, /has 54 values, but data has 180000/],
  [{ x: { ...x, shape: [-1, 3, 2] }, y }, /x: shape must be a list of sizes/],
  [makeData(0), /holds no examples/],
  [{ x, y: makeData(4).y }, /y: expects shape \[30000\] but got \[4\]/],
  [{ x: changed(x, 179_999, NaN), y }, /x: row 29999, column 5 is NaN/],
  [{ x: changed(x, 7, -Infinity), y }, /x: row 1, column 1 is -Infinity/],
  [{ x, y: changed(y, 29_999, 3) }, /y: row 29999 has the label 3, but the model has 3 classes/],
  [{ x, y: changed(y, 2, -1) }, /y: row 2 has the label -1/],
  [{ x, y: changed(y, 2, 0.5, Float32Array) }, /y: row 2 has the label 0.5/],
  [{ x, y, sampleWeights: makeData(4).y }, /sampleWeights: expects shape \[30000\] but got \[4\]/],
  [{ x, y, sampleWeights: changed(y, 5, -1) }, /sampleWeights: row 5 is -1/],
  [{ x, y, sampleWeight: y }, /did you mean "sampleWeights"/],
];
for (const [data, message] of DATA) {
  // Another type of optimiser would reset the state if the call got that far.
  leavesModel('fit', () => model.fit(data, { optimizer: { type: 'sgd' } }), 'invalidData', message);
  leavesModel('evaluate', () => model.evaluate(data), 'invalidData', message);
}
leavesModel('predict', () => model.predict(changed(x, 0, NaN)), 'invalidData', /x: row 0, column 0 is NaN/);
leavesModel('predict', () => model.predict(x.data), 'invalidData', /expects a tensor.* got Float32Array/);

const FIT_OPTIONS = [
  [5, /fit options: expects an object/],
  [{ epoch: 2 }, /unknown option "epoch"; did you mean "epochs"/],
  [{ onprogress() {} }, /did you mean "onProgress"/],
  [{ onProgress: true }, /onProgress must be a function/],
  [{ signal: new AbortController() }, /pass controller.signal/],
  [{ batchSize: 0 }, /batchSize must be a whole number/],
  [{ shuffle: 'yes' }, /shuffle must be true or false/],
  [{ clipNorm: 0 }, /clipNorm must be a finite number above 0/],
  [{ classWeights: [1, 2] }, /has 2 entries, but the model has 3 classes/],
  [{ classWeights: [0, 0, 0] }, /all zero/],
  [{ optimizer: 'adam' }, /optimizer: expects an object.* write \{ type: "adam" \}/],
  [{ validationSplit: 0.2 }, /did you mean "validation"/],
  [y, /call fit\(\{ x, y \}\)/],
  [{ optimizer: { type: 'adam', learningRate: NaN } }, /optimizer \(adam\): learningRate must be/],
  [{ optimizer: { type: 'adam', momentum: 0.9 } }, /unknown option "momentum"; use one of .*"beta1"/],
  [{ optimizer: { type: 'sgd', nesterov: true } }, /momentum is missing/],
  [{ onEpoch: 1 }, /onEpoch must be a function/],
  [{ validation: 1 }, /validation must be .* above 0 and below 1/],
  [{ schedule: { type: 'step' } }, /schedule \(step\): every is missing/],
  [{ schedule: { type: 'plateau', factor: 2 } }, /factor must be a finite number from 0 to 1/],
  [{ earlyStopping: true }, /earlyStopping: expects an object.* give \{\} for the defaults/],
  [{ earlyStopping: { monitor: 'val_loss' } }, /unknown monitor "val_loss"/],
];
for (const [options, message] of FIT_OPTIONS) {
  leavesModel('fit options', () => model.fit({ x, y }, options), 'invalidOption', message);
}

const badLabel = { x, y: changed(y, 7, 3) };
async function* stream(...chunks) {
  yield* chunks;
}
const CALLS = [
  [() => model.fit({ x, y }, { validation: badLabel }), 'invalidData', /^validation: y: row 7 has the label 3/],
  [() => model.fit(makeData(1), { validation: 0.5 }), 'invalidData', /one example cannot be split/],
  [() => model.fit(stream(makeData(0), badLabel)), 'invalidData', /^chunk 2 of epoch 1: y: row 7/],
  [() => model.fit(stream()), 'invalidData', /the stream gave no examples/],
  [() => model.fit(stream({ x, y }), { epochs: 2 }), 'invalidData', /read only once; .* pass a function/],
  [() => model.fit(stream({ x, y }), { validation: 0.2 }), 'invalidOption', /a stream cannot be split/],
  [() => model.fit(stream({ x, y }), { schedule: { type: 'cosine' } }), 'invalidOption', /steps is missing/],
  [() => model.learn({ x, y }, { batchsize: 4 }), 'invalidOption', /learn options: unknown option "batchsize"/],
  [() => model.evaluate({ x, y }, { detail: true }), 'invalidOption', /did you mean "details"/],
  [() => model.predict(x, { layer: 'dense3' }), 'invalidOption', /no layer "dense3"; did you mean/],
  [() => model.setLearningRate(NaN), 'invalidOption', /setLearningRate: rate must be/],
  [() => model.setTrainable(new Map([['dense1', false]])), 'invalidOption', /got .* Map/],
  [() => model.setTrainable(['dense1']), 'invalidOption', /expects an object such as/],
  [() => model.setTrainable({ dense1: false, dense2: 0 }), 'invalidOption', /dense2 must be true or false/],
];
for (const [call, code, message] of CALLS) leavesModel('a call', call, code, message);

test('token ids must be in the vocabulary', async () => {
  const layers = [{ type: 'embedding', vocabulary: 5, units: 3 }];
  const text = await createModel({ input: [2], layers, loss: 'crossEntropy' });
  const ids = { shape: [2, 2], data: Int32Array.of(0, 4, 1, 2) };
  assert.deepEqual((await text.predict(ids)).shape, [2, 2, 3]);
  await refuses(text.predict(changed(ids, 2, 5)), 'invalidData', /x: row 1, column 0 has the id 5, but .* 5 tokens/);
  await refuses(text.predict(changed(ids, 0, 0.5, Float32Array)), 'invalidData', /has the id 0.5/);
  await refuses(text.predict(changed(ids, 0, 0, Uint8Array)), 'invalidData', /use an Int32Array/);
  await refuses(text.fit({ x: ids, y: makeData(2).y }), 'invalidData', /for each position, or add a flatten layer/);
});

const bias = (...values) => ({ shape: [values.length], data: Float32Array.from(values) });
const good = { 'dense1.bias': bias(1, 2, 3, 4, 5, 6, 7, 8, 9) };
const WEIGHTS = [
  [null, /expects an object of tensors/],
  [{ ...good, 'dense2.bais': bias(1, 2, 3) }, /did you mean "dense2.bias"/],
  [{ ...good, 'dense2.bias': bias(1, 2) }, /dense2.bias: expects shape \[3\] but got \[2\]/],
  [{ ...good, 'dense2.bias': bias(1, NaN, 3) }, /dense2.bias: .* is NaN/],
];
for (const [weights, message] of WEIGHTS)
  leavesModel('setWeights', () => model.setWeights(weights), 'invalidWeights', message);

test('a binary label must lie from 0 to 1', async () => {
  const binary = await createModel({ input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'binaryCrossEntropy' });
  await refuses(binary.fit({ x: bias(0, 0), y: bias(1, -1) }), 'invalidData', /y: row 1 is -1.* from 0 to 1/);
});

test('a batch that cannot fit is refused', async () => {
  const wide = await createModel({
    input: [1],
    layers: [
      { type: 'dense', units: 2 ** 20 },
      { type: 'dense', units: 3 },
    ],
    loss: 'crossEntropy',
  });
  await refuses(wide.fit({ x: y, y }, { batchSize: 1000 }), 'tooLarge', /use a batchSize of at most 256/);
});

test('a file that is not a whole model is refused', async () => {
  await refuses(loadModel('model.safetensors'), 'invalidFile', /a Blob or a Response but got String/);
  await refuses(loadModel(new Uint8Array()), 'invalidFile', /truncated/);
  await refuses(loadModel(saved.subarray(0, -1)), 'invalidFile', /truncated/);
  await refuses(loadModel(Buffer.from('<!doctype html><title>Not found')), 'invalidFile', /safetensors header/);
  await refuses(loadModel(saved.slice().fill(0xff, -4)), 'invalidFile', /do not match their checksum/);
  const start = 8 + new DataView(saved.buffer).getUint32(0, true);
  await refuses(loadModel(saved.slice().fill(0xff, start, start + 4)), 'invalidFile', /dense1.weight.* is NaN/);
  const newer = Buffer.from(saved);
  newer.write('"version":"9"', newer.indexOf('"version":"1"'));
  await refuses(loadModel(newer), 'unsupportedVersion', /version 9.* update homegrad/);
});
