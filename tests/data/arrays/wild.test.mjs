// Arrays take the transforms of tables: wild values cost little, and answers are bounded and marked.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { predict, prepareArrays, readArrays, train } from '../../../dist/data.js';
import { loadModel } from '../../../dist/index.js';
import { normal, seeded } from '../table/support.mjs';

const MODEL = { backend: 'wasm', threads: 1, seed: 1 };
const PROBES = { shape: [3, 2], data: Float32Array.of(20, 5, 20_000, 5, -20, 5) };

test('a wild input and a wild answer are named and cost little, and far examples get bounded answers', async () => {
  const random = seeded(2);
  const x = Float32Array.from({ length: 600 }, (_, i) => (i % 2 ? 10 * random() : 20 + 3 * normal(random)));
  const y = Float32Array.from({ length: 300 }, (_, i) => 2 * x[2 * i] + x[2 * i + 1]);
  [x[2 * 11], y[23]] = [99_999, -99_999];
  const problem = await prepareArrays(
    await readArrays({ x: { shape: [300, 2], data: x }, y: { shape: [300], data: y } }),
  );
  const told = Object.fromEntries(problem.warnings.map(({ code, message }) => [code, message]));
  assert.match(told.outsideTraining, /example 11,/);
  assert.match(told.wildCells, /example 23,/);
  assert.ok(Math.abs(problem.preprocessing.x.scales[0] - 3) < 0.5);

  const { model, report } = await train(problem, { model: MODEL, epochs: 30 });
  assert.ok(report.metrics.r2.model.value > 0.95, String(report.metrics.r2.model.value));
  const { predictions, outside, warnings } = await predict(model, PROBES);
  assert.deepEqual([outside, warnings[0].code], [[false, true, true], 'outsideTraining']);
  assert.ok(Math.abs(predictions[0] - 45) < 1.5 && predictions[1] < 150 && predictions[2] >= 0, String(predictions));
  await model.dispose();
});

test('a rare spike that tells the class is clipped, and not lost', async () => {
  const random = seeded(3);
  const x = Float32Array.from({ length: 200 * 64 }, (_, i) => (i % 128 === 7 ? 500 : normal(random)));
  const y = Int32Array.from({ length: 200 }, (_, i) => i % 2);
  const { data } = await prepareArrays(
    await readArrays({ x: { shape: [200, 64, 1], data: x }, y: { shape: [200], data: y } }),
  );
  data.y.data.forEach((label, row) => assert.equal(data.x.data[64 * row + 7] > 10, label === 0));
});

test('a model of version 2 still gives its answers', async () => {
  const model = await loadModel(readFileSync(new URL('samples/arrays-v2.safetensors', import.meta.url)), MODEL);
  const { predictions } = await predict(model, PROBES);
  [45.29745, 53.324, 0].forEach((answer, i) =>
    assert.ok(Math.abs(predictions[i] - answer) < 1e-3, String(predictions)),
  );
  await model.dispose();
});
