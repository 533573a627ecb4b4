// ONNX Runtime must give what predict gives, for every layer, at two batch sizes.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { createModel, exportOnnx } from '../../../dist/index.js';
import { homegrad, scratch, write } from '../../cli/harness.mjs';
import { CASES, GRAPH_CASES } from './cases.mjs';
import { assertClose } from './compare.mjs';
import { openOnnx, random, runOnnx, shaken, tensorOf } from './support.mjs';

const VALUES = {
  float32: [Float32Array, () => 2 * random() - 1],
  uint8: [Uint8Array, () => 256 * random()],
  int32: [Int32Array, () => 5 * random()],
  floatIds: [Float32Array, () => Math.floor(5 * random())],
};

async function assertAgrees(model, bytes, values) {
  const [Type, value] = VALUES[values];
  const inputs = [1, 3].map((rows) => tensorOf(Type, [rows, ...model.spec.input], value));
  const outputs = await runOnnx(bytes, inputs);
  for (const [i, x] of inputs.entries()) assertClose(outputs[i], await model.predict(x));
}

for (const [name, spec] of Object.entries(CASES)) {
  test(`ONNX Runtime agrees: ${name}`, async () => {
    const model = await shaken(spec);
    await assertAgrees(model, await exportOnnx(model), name === 'embedding' ? 'int32' : 'float32');
    await model.dispose();
  });
}

test('the cases use every layer type, activation and operation that the core has', async () => {
  const used = JSON.stringify([CASES, GRAPH_CASES]);
  const operation = { type: 'custom', function: { version: 1, operations: [{ op: '?'.repeat(30) }], result: 'x' } };
  const probes = {
    type: { type: '?'.repeat(30) },
    activation: { type: 'flatten', activation: '?'.repeat(30) },
    op: operation,
  };
  for (const [key, layer] of Object.entries(probes)) {
    // The refusal of an unknown name lists the known ones.
    const { message } = await createModel({ input: [1], layers: [layer], loss: 'mse' }).catch((error) => error);
    const known = message.slice(message.lastIndexOf('?')).match(/(?<=")\w+(?=")/g);
    assert.ok(known.length >= 10, message);
    assert.deepEqual(
      known.filter((name) => !used.includes(`"${key}":"${name}"`)),
      [],
    );
  }
});

test('layers become the operators that runtimes have kernels for, and maps are transposed once each way', async () => {
  const block = [
    { type: 'conv2d', filters: 4, kernel: 3, padding: 'same' },
    { type: 'batchNorm', activation: 'relu' },
  ];
  const layers = [...block, { type: 'residual', layers: block }, { type: 'maxPool2d', size: 2 }, { type: 'flatten' }];
  const model = await shaken({
    input: [4, 4, 3],
    layers: [...layers, { type: 'dense', units: 3 }],
    loss: 'crossEntropy',
  });
  // A node's field 4 is its operator, and follows its name.
  const text = Buffer.from(await exportOnnx(model)).toString('latin1');
  const operators = [...text.matchAll(/".([A-Z][A-Za-z]+)/gs)].filter(
    ([all, name]) => all.charCodeAt(1) === name.length,
  );
  assert.equal(
    operators.map(([, name]) => name).join(' '),
    'Transpose Conv BatchNormalization Relu Conv BatchNormalization Relu Add MaxPool Transpose Flatten Gemm Softmax',
  );
});

for (const [name, input, values] of [
  ['conv2d', 'uint8', 'uint8'],
  ['residual', 'int32', 'int32'],
  ['layers for training only', 'int32', 'int32'],
  ['embedding', 'float32', 'floatIds'],
]) {
  test(`the input may be ${input}: ${name}`, async () => {
    const model = await shaken(CASES[name]);
    await assertAgrees(model, await exportOnnx(model, { input }), values);
  });
}

test('labels are in the metadata, as JSON', async () => {
  const labels = ['cat', 'say "dog"', 'éléphant'];
  const bytes = Buffer.from(await exportOnnx(await shaken(CASES.crossEntropy, { labels })));
  const value = Buffer.from(JSON.stringify(labels));
  assert.ok(bytes.includes(Buffer.concat([Buffer.from('\n\x06labels\x12'), Buffer.of(value.length), value])));
  assert.ok(!Buffer.from(await exportOnnx(await shaken(CASES.crossEntropy))).includes('labels'));
});

test('bad arguments are refused', async () => {
  const model = await shaken(CASES.embedding);
  const refuses = (promise, message) => assert.rejects(promise, { code: 'invalidOption', message });
  await refuses(exportOnnx(model, { input: 'uint8' }), /takes token ids/);
  await refuses(exportOnnx(model, { input: 'float64' }), /float32/);
  await refuses(exportOnnx(model, { inputs: 'int32' }), /did you mean "input"/);
  await refuses(exportOnnx(await model.save()), /expected a model/);
  const blownUp = {
    spec: CASES.binaryCrossEntropy,
    getWeights: async () => ({
      'dense1.weight': tensorOf(Float32Array, [5, 1], () => NaN),
      'dense1.bias': tensorOf(Float32Array, [1], () => 0),
    }),
  };
  await assert.rejects(exportOnnx(blownUp), { code: 'invalidWeights', message: /"dense1.weight" holds a NaN/ });
});

test('homegrad export takes a graph model, and a part of one', async () => {
  write({ 'towers.safetensors': await (await shaken(GRAPH_CASES.towers)).save() });
  const done = await homegrad('export towers.safetensors --onnx towers.onnx');
  assert.match(done.stdout, /for the inputs "user", "item", "other"/, done.stderr);
  await homegrad('export towers.safetensors --onnx users.onnx --layer u');
  const file = await openOnnx(readFileSync(join(scratch, 'users.onnx')));
  assert.deepEqual([file.inputs, file.outputs], [['user'], ['output']]);
  await file.close();
});

test('homegrad export writes the file, and never over the model', async () => {
  const model = await shaken(CASES['crossEntropy at each cell']);
  write({ 'model.safetensors': await model.save(), 'other.txt': 'not a model at all' });
  const done = await homegrad('export model.safetensors --onnx model.onnx --input uint8');
  assert.equal(done.code, 0, done.stderr);
  await assertAgrees(model, readFileSync(join(scratch, 'model.onnx')), 'uint8');

  for (const [line, message] of [
    ['export model.safetensors', /expects --onnx FILE/],
    ['export model.safetensors --onnx model.safetensors', /one of the inputs; give --onnx another name/],
    ['export other.txt --onnx other.onnx', /other\.txt/],
  ]) {
    const { code, stderr } = await homegrad(line);
    assert.notEqual(code, 0);
    assert.match(stderr, message);
  }
  assert.ok(!existsSync(join(scratch, 'other.onnx')));
});
