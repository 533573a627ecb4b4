// Files that a release has written must load in every later one. Never replace a sample: add one for a new version.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createModel, loadModel } from '../../../dist/index.js';
import { assertClose } from '../exchange/compare.mjs';
import { ADAM, distance, makeData, SPEC, weightsOf } from './fixtures.mjs';

// SPEC with seed 1, after two epochs of ADAM on makeData(100).
const sample = readFileSync(new URL('./samples/model-v1.safetensors', import.meta.url));
const data = makeData(100);

test('version 1 is plain safetensors, and loads with the values that it holds', async () => {
  const dataStart = 8 + Number(sample.readBigUInt64LE(0));
  const header = JSON.parse(sample.subarray(8, dataStart));
  const model = await loadModel(sample);
  assert.deepEqual(model.spec, SPEC);
  assert.deepEqual(JSON.parse(header.__metadata__.training), { seed: 1, step: 8, epochs: 2, optimizer: ADAM });
  for (const [name, { shape, data: values }] of Object.entries(await model.getWeights())) {
    const [begin, end] = header[name].data_offsets;
    assert.deepEqual(shape, header[name].shape);
    assert.deepEqual(Buffer.from(values.buffer), sample.subarray(dataStart + begin, dataStart + end));
  }
});

test('version 1 resumes the training that its seed began', async () => {
  // At an odd address, as a file inside an archive may be.
  const resumed = await loadModel(Uint8Array.of(0, ...sample).subarray(1));
  await resumed.fit(data);
  const whole = await createModel(SPEC, { seed: 1 });
  await whole.fit(data, { optimizer: ADAM, epochs: 3 });
  assert.ok(distance(await weightsOf(resumed), await weightsOf(whole)) < 1e-4);
});

test('version 1 holds a graph model, with each shared weight once', async () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url));
  // The file has the weights that PyTorch gave these answers with.
  const { spec, x, y } = JSON.parse(read('../exchange/fixtures/graph-cases.json')).twins;
  const model = await loadModel(read('./samples/model-v1-graph.safetensors'));
  assert.deepEqual(model.spec, spec);
  const owners = Object.keys(await model.getWeights()).filter((name) => name.endsWith('.weight'));
  assert.deepEqual(owners, ['first.weight', 'project.weight', 'same.weight', 'kind.weight']);
  for (const tensor of Object.values(x)) tensor.data = Float32Array.from(tensor.data);
  const outputs = await model.predict(x);
  for (const [name, expected] of Object.entries(y)) assertClose(outputs[name], expected);
});

test('an untrained model with any layer names survives a round trip', async () => {
  const spec = { input: [2], layers: [{ type: 'dense', units: 2, name: '*/ "ü"\n層' }], loss: 'mse' };
  const model = await createModel(spec);
  const copy = await loadModel(await model.save());
  assert.deepEqual(copy.spec, spec);
  assert.deepEqual(await copy.getWeights(), await model.getWeights());
});
