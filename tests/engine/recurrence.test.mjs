// Recurrences of any length, with padding and given states, against a plain loop on every back end.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { createModel } from '../../dist/index.js';
import { launchChromium, openPage } from '../support/browsers.mjs';
import { cases } from '../support/extent.mjs';
import { serve } from '../support/server.mjs';
import { checkRecurrence } from './recurrence.mjs';

const LONG = { type: 'lstm', units: 5, sequence: true, steps: 2000, lengths: [2000, 3] };
const SHORT = [
  { type: 'gru', units: 6, sequence: true, reverse: true, steps: 9, lengths: [9, 1, 4] },
  { type: 'lstm', units: 8, reverse: true, steps: 7, lengths: [2, 7, 5] },
  { type: 'gru', units: 1, steps: 5, lengths: [3] },
  { type: 'lstm', units: 3, sequence: true, steps: 1, lengths: [1, 1] },
];
const titleOf = ({ type, steps, reverse }) => `${reverse ? 'a reversed' : 'a'} ${type} of ${steps} steps`;

function expectRight({ predictionError, gradientError, repeats }, tolerance = 1e-4) {
  assert.ok(predictionError < tolerance, `a prediction is off by ${predictionError}`);
  assert.ok(gradientError < tolerance, `a gradient is off by ${gradientError} of its size`);
  assert.ok(repeats);
}

const wave = (shape) => ({
  shape,
  data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => Math.sin(i * 0.7)),
});

let server, browser, page;
before(async () => {
  server = await serve();
  browser = await launchChromium();
  page = await openPage(browser, server.url);
});
after(() => Promise.all([browser?.close(), server?.close()]));

const inPage = (...given) =>
  page.evaluate(async (given) => (await import('/tests/engine/recurrence.mjs')).checkRecurrence(...given), given);

for (const layer of [LONG, ...SHORT]) {
  test(`${titleOf(layer)} on wasm`, async () => expectRight(await checkRecurrence(layer, { backend: 'wasm' })));
}

for (const [backend, ...layers] of [
  ['webgl2', SHORT[0], LONG],
  ['webgl1', LONG, SHORT[0]],
  ['webgpu', { ...LONG, steps: 300, lengths: [300, 3] }, LONG, SHORT[0]],
]) {
  for (const layer of cases([layers[0]], ...layers.slice(1), ...SHORT.slice(1))) {
    test(`${titleOf(layer)} on ${backend}`, async () => expectRight(await inPage(layer, { backend })));
  }
  for (const layer of cases(backend === 'webgl2' ? [SHORT[1]] : [], LONG)) {
    test(`${titleOf(layer)} on ${backend}, in half floats`, async () => {
      expectRight(await inPage(layer, { backend, precision: 'float16' }), 5e-3);
    });
  }
}

test('a profile has the same kernels for any length, and counts every trip', async () => {
  const profiles = [];
  for (const steps of [256, 2000]) {
    const spec = { input: [steps, 2], layers: [{ type: 'gru', units: 4 }], loss: 'mse' };
    const model = await createModel(spec, { backend: 'wasm', seed: 1 });
    const { kernels } = await model.profile({ x: wave([4, steps, 2]), y: wave([4, 4]) }, { batchSize: 4 });
    await model.dispose();
    profiles.push(kernels.filter(({ calls }) => calls >= steps).map(({ name, calls }) => `${name} x${calls / steps}`));
  }
  assert.ok(profiles[0].length >= 4);
  assert.deepEqual(profiles[1].sort(), profiles[0].sort());
});

test('several threads give the bits of one', async () => {
  const spec = { input: [40, 4], layers: [{ type: 'lstm', units: 96 }], loss: 'mse' };
  const weights = [];
  for (const threads of [1, 2]) {
    const model = await createModel(spec, { backend: 'wasm', seed: 1, threads });
    await model.fit({ x: wave([32, 40, 4]), y: wave([32, 96]) }, { epochs: 24, batchSize: 32, doctor: false });
    weights.push(await model.getWeights());
    await model.dispose();
  }
  assert.deepEqual(weights[1], weights[0]);
});

test('a first state of the wrong shape is refused', async () => {
  const spec = { inputs: { x: [5, 2], h: [3] }, layers: [{ type: 'gru', units: 4, from: ['x', 'h'] }], loss: 'mse' };
  await assert.rejects(createModel(spec), {
    code: 'invalidSpec',
    message: /hidden state.* must be \[4\] but is \[3\]/,
  });
});
