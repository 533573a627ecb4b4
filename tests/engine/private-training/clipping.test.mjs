// Clipped gradients against PyTorch's, and against those of one example at a time for every kind of layer.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel } from '../../../dist/index.js';
import { replay } from '../reference/replay.mjs';
import { influenceOf } from './problems.mjs';
import { readRuns } from './runs.mjs';

for (const [name, run] of readRuns('private-runs')) {
  test(`${name} matches PyTorch`, async () => {
    assert.deepEqual(await replay(run, 'wasm'), { backend: 'wasm', differences: [] });
  });
}

const flat = (tensors, names) => names.flatMap((name) => [...tensors[name].data]);

function rowOf({ shape, data }, row) {
  const size = data.length / shape[0];
  return { shape: [1, ...shape.slice(1)], data: data.subarray(row * size, (row + 1) * size) };
}

async function assertClipsEach(spec, x, y) {
  const model = await createModel(spec, { backend: 'wasm', seed: 1 });
  const each = [];
  for (let row = 0; row < x.shape[0]; row++)
    each.push(await model.getGradients({ x: rowOf(x, row), y: rowOf(y, row) }));
  const names = Object.keys(each[0]);
  const gradients = each.map((own) => flat(own, names));
  const norms = gradients.map((own) => Math.sqrt(own.reduce((sum, value) => sum + value * value, 0)));
  const clipNorm = Math.max(...norms) / 2;
  const before = flat(await model.getWeights(), names);
  const optimizer = { type: 'sgd', learningRate: 4 / clipNorm };
  await model.fit({ x, y }, { optimizer, batchSize: 4, privacy: { noiseMultiplier: 0, clipNorm, examples: 4 } });
  flat(await model.getWeights(), names).forEach((value, i) => {
    const expected = gradients.reduce((sum, own, row) => sum + own[i] / Math.max(norms[row], clipNorm), 0);
    assert.ok(Math.abs(before[i] - value - expected) < 1e-4, `value ${i} moved ${before[i] - value}, not ${expected}`);
  });
  await model.dispose();
}

for (const [name, { model: spec, x, y }] of readRuns('runs')) {
  // The first mixes examples, and getGradients would count the others once for each.
  if (/"(batchNorm|l1|l2)"/.test(JSON.stringify(spec)) || name.startsWith('dense-')) continue;
  test(`the layers of ${name} are clipped by example`, () =>
    assertClipsEach(
      spec,
      { ...x, data: (spec.layers[0].type === 'embedding' ? Int32Array : Float32Array).from(x.data) },
      { ...y, data: Float32Array.from(y.data) },
    ));
}

test('a table too large for one-hot rows is clipped by example', () => {
  const layers = [{ type: 'embedding', vocabulary: 30_000, units: 2 }, { type: 'flatten' }];
  const x = { shape: [3, 5], data: Int32Array.from({ length: 15 }, (_, i) => (i % 4) * 9000) };
  const y = { shape: [3, 10], data: Float32Array.from({ length: 30 }, (_, i) => Math.sin(i)) };
  return assertClipsEach({ input: [5], layers, loss: 'mse' }, x, y);
});

test('an extreme example moves the sum by the norm, and one that overflows by nothing', async () => {
  assert.ok(Math.abs((await influenceOf([1e6, -1e6])) - 0.5) < 1e-4);
  assert.ok((await influenceOf([3e38, -3e38])) < 1e-5);
});
