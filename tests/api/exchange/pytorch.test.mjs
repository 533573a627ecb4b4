// Imported weights must give PyTorch's outputs, which make_fixtures.py recorded, and a doubtful file must be refused.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createModel, defineLayer, importPyTorch } from '../../../dist/index.js';
import { assertClose } from './compare.mjs';

const fixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url));
const CASES = JSON.parse(fixture('cases.json'));
const OPTIONS = { backend: 'wasm', seed: 1, threads: 1 };
const create = (input, ...layers) => createModel({ input, layers, loss: 'mse' }, OPTIONS);
const dense = (units, more) => ({ type: 'dense', units, bias: false, ...more });

/** A safetensors file. Each tensor is a shape, which is filled with 0, 1, 2, ..., or [dtype, shape, array]. */
function fileOf(tensors) {
  const header = {};
  const parts = [];
  let size = 0;
  for (const [name, given] of Object.entries(tensors)) {
    const counting = () => new Float32Array(given.reduce((a, b) => a * b, 1)).map((_, i) => i);
    const [dtype, shape, data] = typeof given[0] === 'string' ? given : ['F32', given, counting()];
    header[name] = { dtype, shape, data_offsets: [size, (size += data.byteLength)] };
    parts.push(Buffer.from(data.buffer));
  }
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, ...parts]);
}

async function assertRefused(model, file, options, code, message) {
  const before = await model.getWeights();
  await assert.rejects(importPyTorch(model, file, options), { name: 'HomegradError', code, message });
  assert.deepEqual(await model.getWeights(), before);
}

for (const [name, { spec, options, x, y }] of Object.entries(CASES)) {
  test(`agrees with PyTorch: ${name}`, async () => {
    const model = await create(spec.input, ...spec.layers);
    const { sources, unused } = await importPyTorch(model, fixture(`${name}.safetensors`), options);
    assert.deepEqual(Object.keys(sources), Object.keys(await model.getWeights()));
    assert.deepEqual(unused, name === 'resnet' ? ['fc.bias', 'fc.weight'] : []);
    assertClose(await model.predict({ shape: x.shape, data: Float32Array.from(x.data) }), y);
    await model.dispose();
  });
}

for (const [name, { spec, x, y }] of Object.entries(JSON.parse(fixture('graph-cases.json')))) {
  test(`a graph model agrees with PyTorch: ${name}`, async () => {
    const model = await createModel(spec, OPTIONS);
    const { sources, unused } = await importPyTorch(model, fixture(`${name}.safetensors`));
    assert.deepEqual([Object.keys(sources), unused], [Object.keys(await model.getWeights()), []]);
    for (const tensor of Object.values(x)) tensor.data = Float32Array.from(tensor.data);
    const outputs = await model.predict(x);
    for (const [output, expected] of Object.entries(y)) assertClose(outputs[output], expected);
  });
}

test('layers that share weights refuse modules that differ, unless one is left out', async () => {
  const model = await create([2], dense(2, { name: 'a' }), dense(2, { name: 'b', shares: 'a' }));
  const file = fileOf({ 'a.weight': [2, 2], 'b.weight': ['F32', [2, 2], Float32Array.of(4, 5, 6, 7)] });
  await assertRefused(model, file, {}, 'invalidWeights', /"a.weight" and "b.weight" differ/);
  const { unused } = await importPyTorch(model, file, { names: { b: null }, ignoreUnused: true });
  assert.deepEqual(unused, ['b.weight']);
  assert.deepEqual((await model.getWeights())['a.weight'].data, Float32Array.of(0, 2, 1, 3));
});

test('names maps layers and single weights, and null keeps what is there', async () => {
  const model = await create(
    [2],
    dense(2, { name: 'a', bias: true }),
    dense(2, { name: 'b' }),
    dense(2, { name: 'c' }),
  );
  const before = await model.getWeights();
  const file = new Blob([fileOf({ 'x.weight': [2, 2], 'b.weight': [2, 2], tied: [2, 2] })]);
  const result = await importPyTorch(model, file, {
    names: { a: 'x', 'a.bias': null, b: null, 'c.weight': 'tied' },
    ignoreUnused: true,
  });
  assert.deepEqual(result, { sources: { 'a.weight': 'x.weight', 'c.weight': 'tied' }, unused: ['b.weight'] });
  const filled = { shape: [2, 2], data: Float32Array.of(0, 2, 1, 3) };
  assert.deepEqual(await model.getWeights(), { ...before, 'a.weight': filled, 'c.weight': filled });
});

test("a user-defined layer takes its module's parameters as they are", async () => {
  const model = await create(
    [2],
    defineLayer((x, { weight }) => x.matmul(weight('mix', [2, 2]))),
  );
  await importPyTorch(model, fileOf({ 'block.mix': [2, 2] }));
  assert.deepEqual((await model.getWeights())['custom1.mix'].data, Float32Array.of(0, 1, 2, 3));
});

test('half floats keep their subnormals, their signs and their largest value', async () => {
  const model = await create([1], dense(4));
  await importPyTorch(model, fileOf({ weight: ['F16', [4, 1], Uint16Array.of(1, 0x83ff, 0x7bff, 0x3c00)] }));
  assert.deepEqual(
    (await model.getWeights())['dense1.weight'].data,
    Float32Array.of(2 ** -24, -1023 * 2 ** -24, 65504, 1),
  );
});

test('a file of 45 MB loads', async () => {
  const model = await create([3400], dense(3350));
  await importPyTorch(model, fileOf({ 'fc.weight': [3350, 3400] }));
  const { data } = (await model.getWeights())['dense1.weight'];
  assert.ok(data.every((value, i) => value === (i % 3350) * 3400 + Math.floor(i / 3350)));
  await model.dispose();
});

test('a match that is missing, misshapen or in doubt is refused, and nothing changes', async () => {
  const model = await create([2], dense(2, { name: 'a' }), dense(2, { name: 'b' }));
  const square = [2, 2];
  const sound = { 'a.weight': square, 'b.weight': square };
  const lenient = { ignoreUnused: true };
  for (const [tensors, options, code, message] of [
    [{ 'enc.weight': square, 'dec.weight': square }, {}, 'invalidWeights', /"a" \(dense\) is ambiguous.*"dec", "enc"/],
    [{ '0.weight': square, '1.weight': square, '2.weight': square }, lenient, 'invalidWeights', /ambiguous/],
    [{ '0.weight': square }, {}, 'invalidWeights', /ambiguous.*for 2 layers/],
    [{ 'a.weight': square }, {}, 'invalidWeights', /"b" \(dense\) finds no module.*weight \[2, 2\]/],
    [{}, {}, 'invalidWeights', /The file has none/],
    [{ ...sound, 'b.weight': [3, 2] }, {}, 'invalidWeights', /needs the shape \[2, 2\].*"b.weight" has \[3,2\]/],
    [{ 'a.weight': square, 'b.gain': [2] }, {}, 'invalidWeights', /needs a weight, but module "b" has none/],
    [{ ...sound, 'b.bias': [2] }, lenient, 'invalidWeights', /no place for tensor "b.bias"/],
    [{ ...sound, 'c.weight': [2] }, {}, 'invalidWeights', /no place for "c.weight".*ignoreUnused/],
    [
      { ...sound, 'b.weight': ['F16', square, Uint16Array.of(0, 0, 0x7e00, 0)] },
      {},
      'invalidWeights',
      /"b.weight" holds a NaN/,
    ],
    [{ ...sound, 'b.weight': ['F64', square, Float64Array.of(0, 0, 1e300, 0)] }, {}, 'invalidWeights', /too large/],
    [{ ...sound, 'b.weight': ['I8', square, new Int8Array(4)] }, {}, 'invalidFile', /"b.weight" has dtype "I8"/],
    [{ ...sound, 'b.weight': ['F16', square, new Int8Array(4)] }, {}, 'invalidFile', /does not suit its shape/],
    [sound, { names: { a: 'first' } }, 'invalidOption', /the file has no module "first"/],
    [sound, { names: { 'a.weight': 'a.wieght' } }, 'invalidOption', /did you mean "a.weight"/],
    [sound, { names: { head: 'a' } }, 'invalidOption', /names: .*"head"/],
    [sound, { names: { a: 1 } }, 'invalidOption', /a name in the file, or null/],
    [sound, { channelsFirst: { a: true } }, 'invalidOption', /channelsFirst: .*"a"/],
    [sound, { ignoreUnsued: true }, 'invalidOption', /did you mean "ignoreUnused"/],
  ]) {
    await assertRefused(model, fileOf(tensors), options, code, message);
  }
});

test('a flattened order that no weights can make up for is refused', async () => {
  const layers = [{ type: 'flatten' }, defineLayer((x, { weight }) => x.mul(weight('gain', [8])))];
  const model = await create([2, 2, 2], ...layers);
  const file = fileOf({ 'scale.gain': [8] });
  await assertRefused(model, file, {}, 'invalidOption', /"flatten1" with channels first, but layer "custom1"/);
  await importPyTorch(model, file, { channelsFirst: { flatten1: false } });
});

test('a file of another kind, or cut short anywhere, is refused by name', async () => {
  const model = await create([3], dense(2, { bias: true }));
  await assertRefused(model, Buffer.from('PK\x03\x04 an archive with data.pkl'), {}, 'invalidFile', /torch\.save/);
  await assertRefused(model, Buffer.from('version https://git-lfs'), {}, 'invalidFile', /is not safetensors/);
  await assertRefused(model, await model.save(), {}, 'invalidFile', /use loadModel/);
  await assertRefused(model, 'model.safetensors', {}, 'invalidOption', /read or fetch the file/);
  const whole = fixture('f16.safetensors');
  for (let size = 0; size < whole.length; size += 3) {
    await assertRefused(model, whole.subarray(0, size), {}, 'invalidFile', /truncated/);
  }
});
