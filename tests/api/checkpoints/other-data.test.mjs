// A fit is resumed only on the very same examples.

import '../../support/own-state.mjs';

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { checkpoint } from '../../../dist/checkpoints.js';
import { createModel, loadModel } from '../../../dist/index.js';
import { chunked, curve, examples, regressor } from '../../engine/diagnostics/problems.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { holdAfter } from './problem.mjs';

const fresh = (options) => createModel(regressor(), { backend: 'wasm', seed: 1, ...options });
const FIT = { epochs: 2, batchSize: 500, resume: true };
const ROWS = 12_000;
const other = { code: 'invalidData', message: /other examples/ };

/** Every tensor is far longer than 16 KiB. With a name, the last value of that one differs. */
function dataOf(changed) {
  const data = { ...examples(ROWS, curve), sampleWeights: { shape: [ROWS], data: new Float32Array(ROWS).fill(1) } };
  if (changed) data[changed].data[data[changed].data.length - 1] += 1;
  return data;
}
const streamOf = (data) => chunked(data, 3000);

async function stoppedAfter(steps, data, options) {
  const model = await fresh();
  await holdAfter(model, steps, () => model.fit(data, options));
  const file = await model.save({ resumable: true });
  await model.dispose();
  return loadModel(file);
}

async function stepsOf(model, data, options = FIT) {
  let steps = 0;
  await model.fit(data, { ...options, onProgress: ({ step }) => (steps = step) });
  return steps;
}

test('an unfinished fit refuses data or validation in which any one value differs', async () => {
  const model = await stoppedAfter(3, dataOf(), { ...FIT, validation: dataOf() });
  for (const name of ['x', 'y', 'sampleWeights']) {
    await assert.rejects(model.fit(dataOf(name), { ...FIT, validation: dataOf() }), other);
    await assert.rejects(model.fit(dataOf(), { ...FIT, validation: dataOf(name) }), other);
  }
  assert.equal(await stepsOf(model, dataOf(), { ...FIT, validation: dataOf() }), 48);
});

test('a finished fit trains on changed data or a changed stream, and not on the same', async () => {
  for (const given of [(data) => data, streamOf]) {
    const fitted = await fresh();
    await fitted.fit(given(dataOf()), FIT);
    const model = await loadModel(await fitted.save({ resumable: true }));
    assert.equal(await stepsOf(model, given(dataOf())), 0);
    assert.equal(await stepsOf(model, given(dataOf('y'))), 48);
  }
});

test('a finished fit refuses other data if homegrad/data fitted its encoding', async () => {
  const model = await fresh({ preprocessing: { kind: 'arrays', version: 1 } });
  await model.fit(dataOf(), FIT);
  await assert.rejects(model.fit(dataOf('y'), { ...FIT, epochs: 3 }), other);
  assert.equal(await stepsOf(model, dataOf('y'), { ...FIT, resume: false }), 48);
});

test('an unfinished stream is known by its first epoch', async () => {
  for (const steps of [20, 24, 30]) {
    const model = await stoppedAfter(steps, streamOf(dataOf()), FIT);
    await assert.rejects(model.fit(streamOf(dataOf('x')), FIT), other);
    assert.equal(await stepsOf(model, streamOf(dataOf())), 48);
  }
});

test('an async iterable that differs from the finished one is refused, since it has been read', async () => {
  const [model, once] = [await fresh(), { ...FIT, epochs: 1 }];
  await model.fit(streamOf(dataOf())(), once);
  assert.equal(await stepsOf(model, streamOf(dataOf())(), once), 0);
  await assert.rejects(model.fit(streamOf(dataOf('y'))(), once), { code: 'invalidData', message: /differs/ });
});

// Each is FIT after 30 steps. The first two have no fingerprint. Never replace them.
for (const [name, data] of [
  ['long', dataOf()],
  ['stream', streamOf(dataOf())],
  ['long-fingerprint', dataOf()],
  ['stream-fingerprint', streamOf(dataOf())],
]) {
  test(`the sample model-v1-${name} finishes its fit`, async () => {
    const model = await loadModel(
      readFileSync(new URL(`../model/samples/model-v1-${name}.safetensors`, import.meta.url)),
    );
    const [resumed, whole] = [await model.fit(data, FIT), await (await fresh()).fit(data, FIT)];
    assert.equal(model.history.length, 2);
    assert.ok(Math.abs(resumed.history[1].loss - whole.history[1].loss) < 1e-4);
  });
}

test("a private fit's checkpoint knows its data, though its file holds nothing of it", async () => {
  const folder = scratchFolder();
  const options = { epochs: 2, batchSize: 4000, privacy: { epsilon: 3 } };
  const [run, stop] = [checkpoint('private', { folder }), new AbortController()];
  const stopping = { ...options, signal: stop.signal, onProgress: () => stop.abort() };
  await assert.rejects(run.fit(await fresh(), dataOf(), stopping), { code: 'aborted' });
  for (const isFinished of [false, true]) {
    for (const name of ['x', 'y', 'sampleWeights']) {
      await assert.rejects(run.fit(await run.load(), dataOf(name), options), other, `${name}, ${isFinished}`);
    }
    assert.equal((await run.fit(await run.load(), dataOf(), options)).history.length, 2);
    await run.save(await run.load());
  }
  assert.match(String(readFileSync(`${folder}/private.safetensors`)), /"data\\":\[\]\},\\"fingerprint\\":0,/);
  await run.fit(await fresh(), dataOf('y'), options);
  await run.fit(await run.load(), dataOf('y'), options);
  await assert.rejects(run.fit(await run.load(), dataOf(), options), other);
});
