// Parts of a model, and a model for other numbers of steps, give what the whole gives.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { defineLayer } from '../../../dist/index.js';
import { expectClose, seeded, shaken, tensorOf } from './support.mjs';

const random = seeded(1);
const dense = (name, more) => ({ type: 'dense', name, units: 3, activation: 'tanh', ...more });

test('a part needs only the inputs that it reads, and may use weights whose owner it leaves out', async () => {
  const layers = [
    dense('p', { from: 'a' }),
    dense('q', { from: 'b', shares: 'p' }),
    { type: 'residual', name: 'block', layers: [dense('inner')] },
    { type: 'multiply', name: 'out', from: ['p', 'block'] },
  ];
  const model = await shaken({ inputs: { a: [3], b: [3] }, layers, outputs: { p: {}, out: { loss: 'mse' } } }, random);
  const x = { a: tensorOf([2, 3], random), b: tensorOf([2, 3], random) };
  const { p, out } = await model.predict(x);
  const q = await model.predict({ b: x.b }, { layer: 'q' });
  const rest = await model.predict({ q, a: x.a }, { from: 'q' });
  assert.deepEqual(Object.keys(rest), ['out']);
  expectClose(rest.out.data, out.data, 'from one layer');
  const block = await model.predict(q, { from: 'q', layer: 'block' });
  expectClose(
    block.data.map((value, i) => value * p.data[i]),
    out.data,
    'between two layers',
  );
  await assert.rejects(model.predict(q, { from: 'q', layer: 'p' }), { message: /"p" does not come after that/ });
  await assert.rejects(model.predict(q, { from: 'out' }), { message: /no output comes after that/ });
});

const streaming = (...layers) => ({
  input: [6, 2],
  layers: [{ type: 'gru', units: 4, sequence: true }, ...layers],
  loss: 'mse',
});

test('layers that work on each step give the same for a sequence in pieces', async () => {
  const spec = streaming(
    { type: 'batchNorm' },
    { type: 'randomShift', max: 3 },
    { type: 'reshape', shape: [6, 2, 2] },
    { type: 'conv2d', filters: 2, kernel: [1, 2] },
    defineLayer((x, { addLoss }) => (addLoss(x.sum()), x.reshape([x.size(0), -1]).softmax())),
    { type: 'parallel', branches: [[], [{ type: 'lstm', units: 2, sequence: true }]] },
    { type: 'dense', units: 1 },
    { type: 'flatten' },
  );
  const model = await shaken(spec, random);
  const x = tensorOf([1, 6, 2], random);
  const pieces = [];
  let initialState;
  for (const [start, end] of [
    [0, 1],
    [1, 4],
    [4, 6],
  ]) {
    const piece = { shape: [1, end - start, 2], data: x.data.slice(2 * start, 2 * end) };
    const { predictions, state } = await model.predict(piece, { initialState, returnState: true });
    pieces.push(...predictions.data);
    initialState = state;
  }
  expectClose(pieces, (await model.predict(x)).data, 'predictions');
});

test('a layer that depends on other steps refuses a piece', async () => {
  for (const layer of [
    { type: 'conv1d', filters: 1, kernel: 2, padding: 'causal' },
    { type: 'selfAttention', heads: 1, causal: true },
    { type: 'positionEmbedding' },
    { type: 'gru', units: 1, reverse: true },
    { type: 'globalAvgPool' },
    { type: 'flatten' },
    defineLayer((x) => x.sub(x.mean(0))),
    defineLayer((x, { range }) => x.add(range(x.size(0)).expandDims(1))),
  ]) {
    const model = await shaken(streaming(layer), random);
    const refusal = { code: 'invalidData', message: new RegExp(`layer 2 \\(${layer.type}\\): depends on other steps`) };
    await assert.rejects(model.predict(tensorOf([1, 1, 2], random), { returnState: true }), refusal);
  }
});
