// Graph models, padded sequences, carried states and parts of a model: ONNX Runtime must give what predict gives.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { exportOnnx, loadModel } from '../../../dist/index.js';
import { CASES, GRAPH_CASES, PADDED_CASES } from './cases.mjs';
import { assertClose } from './compare.mjs';
import { openOnnx, random, shaken, tensorOf } from './support.mjs';

const values = (shape) => tensorOf(Float32Array, shape, () => 2 * random() - 1);
const ids = (shape) => tensorOf(Int32Array, shape, () => 5 * random());
const lengthsOf = (...lengths) => ({ shape: [lengths.length], data: Int32Array.from(lengths) });
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, each]) => [key, change(each)]));

/** A part of a tensor's values, as a tensor of that shape. */
const partOf = ({ data }, start, shape) => ({ shape, data: data.slice(start, start + shape.reduce((a, b) => a * b)) });

async function exported(t, model, options) {
  const file = await openOnnx(await exportOnnx(model, options));
  t.after(file.close);
  return file;
}

for (const [name, spec] of Object.entries(GRAPH_CASES)) {
  test(`a graph model keeps its names, through a file too: ${name}`, async (t) => {
    const model = await shaken(spec);
    const file = await exported(t, await loadModel(await model.save()));
    assert.deepEqual([file.inputs, file.outputs], [Object.keys(spec.inputs), Object.keys(spec.outputs)]);
    for (const rows of [1, 3]) {
      const x = mapValues(spec.inputs, (shape) => (name === 'towers' ? ids : values)([rows, ...shape]));
      const [actual, expected] = [await file.run(x), await model.predict(x)];
      for (const output of file.outputs) assertClose(actual[output], expected[output]);
    }
  });
}

test('a shared weight is stored once', async () => {
  for (const name of ['towers', 'twins']) {
    const model = await shaken(GRAPH_CASES[name]);
    const bytes = Buffer.from(await exportOnnx(model));
    for (const [weight, { data }] of Object.entries(await model.getWeights())) {
      const first = Buffer.from(data.buffer, 0, 4);
      assert.ok(bytes.includes(first) && bytes.indexOf(first) === bytes.lastIndexOf(first), weight);
    }
  }
});

for (const [name, spec] of Object.entries(PADDED_CASES)) {
  test(`each padded sequence gives what it would alone: ${name}`, async (t) => {
    const model = await shaken(spec);
    const file = await exported(t, model, { lengths: true });
    const [steps, ...step] = spec.input;
    const width = step[0] ?? 1;
    const lengths = lengthsOf(7, 1, 4, 6);
    const x = (step.length > 0 ? values : ids)([4, ...spec.input]);
    lengths.data.forEach((length, row) => {
      x.data.fill(step.length > 0 ? NaN : 99, (row * steps + length) * width, (row + 1) * steps * width);
    });
    const { output } = await file.run({ input: x, lengths });
    assertClose(output, await model.predict(x, { lengths }));

    const alone = await shaken({ ...spec, input: [4, ...step] });
    const weights = await model.getWeights();
    const positions = weights['positionEmbedding1.weight'];
    if (positions) weights['positionEmbedding1.weight'] = partOf(positions, 0, [4, 4]);
    await alone.setWeights(weights);
    const expected = await alone.predict(partOf(x, 2 * steps * width, [1, 4, ...step]));
    assertClose(partOf(output, output.data.length / 2, expected.shape), expected);
  });
}

test('several inputs take their lengths by name', async (t) => {
  const model = await shaken(GRAPH_CASES.crossAttention);
  const x = { words: values([2, 7, 4]), sound: values([2, 5, 3]) };
  const lengths = { words: lengthsOf(3, 7), sound: lengthsOf(5, 2) };
  const both = await exported(t, model, { lengths: true });
  const { heard } = await both.run({ ...x, 'lengths.words': lengths.words, 'lengths.sound': lengths.sound });
  assertClose(heard, (await model.predict(x, { lengths })).heard);
  assert.deepEqual((await exported(t, model, { lengths: ['sound'] })).inputs, ['words', 'sound', 'lengths.sound']);
});

test('a file of one step, fed its own state, gives what the whole sequence does', async (t) => {
  const layers = [
    { type: 'embedding', vocabulary: 5, units: 4 },
    { type: 'lstm', name: 'a', units: 3, sequence: true },
    { type: 'gru', name: 'b', units: 2, sequence: true },
    { type: 'dense', units: 5 },
  ];
  const model = await shaken({ input: [6], layers, loss: 'crossEntropy' });
  const x = ids([1, 6]);
  const { predictions, state } = await model.predict(x, { returnState: true });

  const file = await exported(t, model, { steps: 1, initialState: true, returnState: true });
  const names = Object.keys(state);
  let carried = names.map((name) => tensorOf(Float32Array, state[name].shape, () => 0));
  for (let step = 0; step < 6; step++) {
    const given = Object.fromEntries(names.map((name, i) => [`initialState.${name}`, carried[i]]));
    const outputs = await file.run({ input: partOf(x, step, [1, 1]), ...given });
    assertClose(outputs.output, partOf(predictions, 5 * step, [1, 1, 5]));
    carried = names.map((name) => outputs[`state.${name}`]);
  }
  assert.deepEqual(names, ['a.hidden', 'a.cell', 'b.hidden']);
  names.forEach((name, i) => assertClose(carried[i], state[name]));
});

test("a padded sequence's last state is that of its last real step", async (t) => {
  const model = await shaken(PADDED_CASES.recurrences);
  const [x, lengths] = [values([2, 7, 4]), lengthsOf(2, 5)];
  const outputs = await (await exported(t, model, { lengths: true, returnState: true })).run({ input: x, lengths });
  const { state } = await model.predict(x, { lengths, returnState: true });
  for (const name of Object.keys(state)) assertClose(outputs[`state.${name}`], state[name]);
});

test('a file may stop at a layer, or start from one, and holds only the weights between', async (t) => {
  const model = await shaken({
    inputs: { x: [5] },
    layers: [
      { type: 'dense', name: 'code', from: 'x', units: 2, activation: 'relu' },
      { type: 'dense', name: 'y', units: 5 },
    ],
    outputs: { y: { loss: 'binaryCrossEntropy' } },
  });
  const x = { x: values([3, 5]) };
  const { output: code } = await (await exported(t, model, { layer: 'code' })).run(x);
  assertClose(code, await model.predict(x, { layer: 'code' }));
  const { y } = await (await exported(t, model, { from: 'code' })).run({ input: code });
  assertClose(y, (await model.predict(x)).y);
  assert.ok(!Buffer.from(await exportOnnx(model, { from: 'code' })).includes('code.weight'));

  const maps = await shaken(CASES.conv2d);
  const options = { from: 'conv2d1', layer: 'conv2d3' };
  const input = values([2, 6, 5, 4]);
  assertClose((await (await exported(t, maps, options)).run({ input })).output, await maps.predict(input, options));
});

test('each input may have a type of its own', async (t) => {
  const model = await shaken(GRAPH_CASES.twins);
  const x = {
    left: tensorOf(Uint8Array, [2, 6, 5, 4], () => 256 * random()),
    right: values([2, 6, 5, 4]),
    series: values([2, 7, 4]),
  };
  const { sum } = await (await exported(t, model, { input: { left: 'uint8' } })).run(x);
  assertClose(sum, (await model.predict(x)).sum);
});

test('options that the model cannot follow are refused', async () => {
  const [towers, dense, reversed] = await Promise.all(
    [GRAPH_CASES.towers, CASES.dense, CASES.gru].map((spec) => shaken(spec)),
  );
  for (const [model, options, message] of [
    [towers, { layer: 'stras' }, /did you mean "stars"/],
    [towers, { layer: '' }, /has no layer ""/],
    [towers, { from: 'shelf', layer: 'h' }, /"h" does not come after/],
    [towers, { from: 3 }, /from must be a layer's name/],
    [towers, { input: 'uint8' }, /"user" takes token ids/],
    [towers, { input: { usr: 'int32' } }, /did you mean "user"/],
    [towers, { lengths: ['items'] }, /did you mean "item"/],
    [dense, { lengths: true }, /would take the padded steps/],
    [dense, { returnState: true }, /no gru or lstm/],
    [reversed, { steps: 3 }, /depends on other steps/],
    [reversed, { steps: 0 }, /steps must be/],
  ]) {
    await assert.rejects(exportOnnx(model, options), { code: 'invalidOption', message });
  }
});
