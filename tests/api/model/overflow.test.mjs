// An update that is not finite is never kept, and whatever save() gives loads.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createModel, loadModel } from '../../../dist/index.js';
import { chunked, classifier, curve, dense, examples, largest, regressor } from '../../engine/diagnostics/problems.mjs';
import { holdAfter } from '../checkpoints/problem.mjs';

const SPEC = regressor(dense(8, 'relu'));
const fresh = (spec = SPEC) => createModel(spec, { backend: 'wasm', seed: 1 });
const good = examples(128, curve);
/** The loss stays finite, and the squares of the gradients do not. */
const huge = examples(128, curve, { scale: 1e11 });

for (const [name, data, options] of [
  ['the defaults', huge, {}],
  ['early stopping', huge, { epochs: 9, validation: good, earlyStopping: { patience: 1, minDelta: 9 } }],
  ['a stream', chunked(huge, 64), {}],
  ['the doctor off', huge, { doctor: false }],
]) {
  test(`a fit whose moments overflow is undone and says so, with ${name}`, async () => {
    const model = await fresh();
    const before = await model.getWeights();
    const { findings } = await model.fit(data, options);
    assert.deepEqual([findings.length, findings[0].code], [1, 'diverged']);
    assert.match(findings[0].evidence.tensor, /secondMoment/);
    const copy = await loadModel(await model.save());
    if (!options.earlyStopping) assert.deepEqual(await copy.getWeights(), before);
    assert.deepEqual((await copy.fit(good, { epochs: 2 })).findings, []);
  });
}

test('the finding names the step of the one bad example, and advises scaling', async () => {
  const data = examples(3200, curve);
  data.x.data[6 * 32 * 70] = 1e12;
  const [{ evidence, advice }] = (await (await fresh()).fit(data, { shuffle: false })).findings;
  assert.equal(evidence.firstBadStep, 71);
  assert.match(advice.text, /Scale each feature/);
});

test('running statistics that overflow are undone', async () => {
  const model = await fresh(classifier({ type: 'batchNorm' }));
  const before = await model.getWeights();
  const data = examples(64, largest(), { scale: 1e20 });
  assert.equal((await model.learn(data)).loss, NaN);
  assert.equal((await model.fit(data)).findings[0].code, 'diverged');
  assert.deepEqual(await (await loadModel(await model.save())).getWeights(), before);
});

test('learn that overflows changes no byte of the model', async () => {
  const model = await fresh();
  await model.fit(good);
  await model.learn(good);
  const before = await model.save();
  for (const [data, gentle] of [
    [huge, false],
    [examples(1, curve, { scale: 1e30 }), true],
  ]) {
    assert.equal((await model.learn(data, { gentle })).loss, NaN);
    assert.deepEqual(await model.save(), before);
  }
  const weights = await model.getWeights();
  await model.learn(huge);
  assert.deepEqual(await model.getWeights(), weights);
});

test('a file from the middle of such a fit, or from after its abort, loads and resumes', async () => {
  for (const aborts of [false, true]) {
    const [model, controller] = [await fresh(), new AbortController()];
    const before = await model.getWeights();
    const { fitting } = await holdAfter(model, 2, () => model.fit(huge, { signal: controller.signal }));
    if (aborts) await assert.rejects((controller.abort(), fitting), { code: 'aborted' });
    const copy = await loadModel(await model.save({ resumable: true }));
    assert.deepEqual(await copy.getWeights(), before);
    assert.equal((await copy.fit(huge, { resume: true })).findings[0].evidence.firstBadStep, 1);
    await model.resume();
    if (!aborts) assert.equal((await fitting).findings[0].code, 'diverged');
  }
});

test('weights that are set as such a fit is aborted are not undone with it', async () => {
  const [model, controller] = [await fresh(), new AbortController()];
  const weights = await (await createModel(SPEC, { seed: 2 })).getWeights();
  const { fitting } = await holdAfter(model, 2, () => model.fit(huge, { signal: controller.signal }));
  controller.abort();
  await Promise.all([model.setWeights(weights), assert.rejects(fitting, { code: 'aborted' })]);
  assert.deepEqual(await (await loadModel(await model.save())).getWeights(), weights);
});

test('a file whose moments had overflowed opens with its weights, and trains', async () => {
  // SPEC with seed 1, after a fit on `good` and then one on `huge`. Never replace it.
  const model = await loadModel(readFileSync(new URL('./samples/model-v1-overflowed.safetensors', import.meta.url)));
  const { loss } = await model.evaluate(good);
  assert.ok(loss < 2);
  assert.deepEqual((await model.fit(good, { epochs: 20 })).findings, []);
  assert.ok((await (await loadModel(await model.save())).evaluate(good)).loss < 0.8 * loss);
});

test('save refuses a model whose file would be past a limit of the reader', async () => {
  const classes = 2 ** 20 + 1;
  const model = await fresh({ input: [1], layers: [dense(classes, undefined, { bias: false })], loss: 'crossEntropy' });
  const data = { x: { shape: [1], data: Float32Array.of(1) }, y: { shape: [1], data: Int32Array.of(0) } };
  await model.fit(data, { batchSize: 1, optimizer: { type: 'sgd' }, classWeights: Array(classes).fill(1) });
  await assert.rejects(model.save(), { code: 'tooLarge' });
});
