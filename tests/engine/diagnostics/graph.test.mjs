// The doctor on a model with several inputs and outputs, shared weights and padding.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel } from '../../../dist/index.js';
import { GRAPH, graphExamples, STEPS } from '../graph-problem.mjs';
import { adam, dense, sgd } from './problems.mjs';

const create = (spec = GRAPH) => createModel(spec, { backend: 'wasm', threads: 1, seed: 1, tune: false });
const data = graphExamples(64);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const assertClose = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-4, `${actual}, not ${expected}`);
const entropy = (share) => -share * Math.log(share) - (1 - share) * Math.log(1 - share);

test('examine gives each input and output, and padding counts for nothing', async () => {
  const model = await create();
  const exam = await model.examine(graphExamples(64, { padding: 1e6 }));
  assert.deepEqual(exam, await model.examine(data));

  const size = data.y.size.data;
  const baselines = { kind: entropy(mean(data.y.kind.data)), size: mean(size.map((each) => (each - mean(size)) ** 2)) };
  for (const [name, baseline] of Object.entries(baselines)) assertClose(exam.outputs[name].baselineLoss, baseline);
  assertClose(exam.baselineLoss, baselines.kind + 0.3 * baselines.size);
  assertClose(exam.loss, (await model.evaluate(data)).loss);
  assertClose(exam.loss, exam.outputs.kind.loss + 0.3 * exam.outputs.size.loss);

  const count = ({ histogram }) => histogram.reduce((sum, each) => sum + each);
  const steps = data.lengths.signal.data.reduce((sum, each) => sum + each);
  const layers = Object.fromEntries(exam.layers.map((layer) => [layer.name, layer]));
  assert.deepEqual(
    [count(exam.inputsByName.signal), count(exam.inputs), count(layers.lift.activations)],
    [2 * steps, 2 * steps + 3 * 64, 6 * steps],
  );
  assert.deepEqual(layers.right.gradients, layers.left.gradients);
  assert.deepEqual(exam.findings, []);
});

test('the baseline of a label for each step leaves out padding and ignored labels', async () => {
  const model = await create({ input: [STEPS, 2], layers: [dense(2)], loss: { type: 'crossEntropy', ignore: -100 } });
  // Each sequence has the labels 0, 1, 1, one that is ignored, and padding.
  const labels = Int32Array.from({ length: 64 * STEPS }, (_, i) => [0, 1, 1, -100, 0][i % STEPS]);
  const lengths = { shape: [64], data: new Int32Array(64).fill(4) };
  const exam = await model.examine({ x: data.x.signal, y: { shape: [64, STEPS], data: labels }, lengths });
  assertClose(exam.baselineLoss, entropy(1 / 3));
});

test('checkGradients agrees for every weight, and findLearningRate suggests a rate that trains', async () => {
  const model = await create();
  const check = await model.checkGradients(data);
  assert.deepEqual(
    check.weights.map(({ name, verdict }) => [name, verdict]),
    Object.keys(await model.getWeights()).map((name) => [name, 'ok']),
  );
  const before = await model.evaluate(data);
  const { suggestion, losses } = await model.findLearningRate(data, { batchSize: 64 });
  assertClose(losses[0], before.loss);
  const { history, findings } = await model.fit(data, { optimizer: adam(suggestion), epochs: 100 });
  assert.ok(history.at(-1).loss < before.loss / 5);
  assert.deepEqual(findings, []);
});

test('the one input that is too large is named, and the advised spec learns from it', async () => {
  const large = graphExamples(64, { scale: 1e4 });
  const [finding] = (await (await create()).examine(large)).findings;
  assert.equal(finding.code, 'inputScale');
  assert.match(finding.message, /^The values of extras run from/);
  const { history } = await (await create(finding.advice.spec)).fit(large, { optimizer: adam(0.02), epochs: 60 });
  assert.ok(history.at(-1).loss < 0.15);
});

test('dead units are found in a branch, and constant targets by their output', async () => {
  const model = await create();
  await model.setWeights({ 'side.bias': { shape: [6], data: new Float32Array(6).fill(-50) } }, { partial: true });
  const [dead] = (await model.examine(data)).findings;
  assert.deepEqual([dead.code, dead.layer], ['deadUnits', 'side']);
  assert.equal(dead.advice.spec.layers[2].activation, 'leakyRelu');
  const flat = { ...data, y: { ...data.y, size: { shape: [64, 1], data: new Float32Array(64).fill(3) } } };
  assert.match((await (await create()).examine(flat)).findings[0].message, /the same target for size/);
});

test('a fit that diverges stops with finite weights and a rate that works', async () => {
  const model = await create();
  const { findings } = await model.fit(data, { optimizer: sgd(30), epochs: 50, batchSize: 8 });
  assert.deepEqual([findings.length, findings[0].code], [1, 'diverged']);
  const again = await (await create()).fit(data, { epochs: 50, batchSize: 8, ...findings[0].advice.options });
  assert.ok(again.history.at(-1).loss < again.history[0].loss);
  assert.ok(Number.isFinite((await model.evaluate(data)).loss));
});
