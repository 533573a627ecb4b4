// inspectDevice and `homegrad device` report what a device does, whatever it claims.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { homegrad } from '../../cli/harness.mjs';
import { prepareDawn } from '../../support/dawn.mjs';
import { everyNth } from '../../support/extent.mjs';
import { onDevice } from './bed.mjs';

const byName = ({ backends }) => Object.fromEntries(backends.map((entry) => [entry.backend, entry]));
const inspect = async (device) => byName(await onDevice(device, () => globalThis.homegrad.inspectDevice()));
const formsOf = ({ math }) => Object.values(math).map(({ form, passed }) => (passed ? form : 'failed'));
const SOUND = { floatSampling: true, floatTargets: true, halfFloatTargets: true, highpBits: 23, renderTargets: 8 };

test('a sound device has everything, and its models train on undisturbed', async () => {
  const { report, same } = await onDevice({}, async () => {
    const { createModel, inspectDevice } = globalThis.homegrad;
    const { makeData, SPEC } = await import('/tests/api/model/fixtures.mjs');
    const model = await createModel(SPEC, { backend: 'webgl2', worker: false });
    const predict = async () => (await model.predict(makeData(3).x)).data.join();
    const before = await predict();
    return { report: await inspectDevice(), same: before === (await predict()) };
  });
  assert.ok(same);
  assert.deepEqual(JSON.parse(JSON.stringify(report)), report);
  assert.deepEqual([report.host, ...Object.keys(byName(report))], ['page', 'webgpu', 'webgl2', 'webgl1', 'wasm']);
  for (const entry of report.backends) {
    const { usable, inWorker, float16, backend } = entry;
    assert.deepEqual([usable, inWorker, float16], [true, true, backend !== 'wasm'], backend);
    assert.deepEqual(formsOf(entry), ['exp', 'log', 'exp']);
    assert.ok(Object.values(entry.math).every(({ error }) => error > 0 && error < 2e-5));
    if (backend.startsWith('webgl')) assert.deepEqual(entry.features, SOUND);
  }
  assert.ok(byName(report).webgl2.limits.textureSize >= 4096);
  assert.equal(byName(report).webgpu.limits.bufferBytes, 2 ** 27);
});

test("in the caller's own worker, it reports on that worker", async () => {
  const report = await onDevice({}, () => {
    const script = `const { inspectDevice } = await import('${location.origin}/dist/index.js');
      delete globalThis.OffscreenCanvas;
      postMessage(await inspectDevice());`;
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })), { type: 'module' });
    return new Promise((resolve, reject) =>
      Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject }),
    );
  });
  assert.deepEqual([report.host, ...report.backends.map(({ usable }) => usable)], ['worker', true, false, false, true]);
  assert.equal(byName(report).webgl2.obstacle, 'there is no webgl2 context in this worker');
});

for (const [fault, expected] of everyNth(3, [
  ['halfTargetsOnly', { ...SOUND, floatTargets: false, renderTargets: 0 }],
  ['falseHighp', { floatSampling: false, floatTargets: false, highpBits: 10, renderTargets: 0 }],
  ['noFloats', { floatTargets: false, halfFloatTargets: false, highpBits: 23, renderTargets: 0 }],
])) {
  test(`${fault} shows among the features`, async () => {
    const { webgl2, webgl1, wasm } = await inspect({ faults: ['noWebGpu', fault] });
    for (const { usable, obstacle, features } of [webgl2, webgl1]) {
      assert.deepEqual(features, { ...features, ...expected });
      assert.equal(usable, false);
      assert.match(obstacle, /float texture/);
    }
    assert.ok(wasm.usable);
  });
}

test('limits, forms and workers are found by trying them', async () => {
  const faults = ['twoTargets', 'noDrawBuffers', 'falseTextureSize', 'coarseExp'];
  const { webgpu, webgl2, webgl1 } = await inspect({ faults, workerFaults: ['noWebGl'] });
  assert.deepEqual([webgl2.limits.outputs, webgl1.limits.outputs, webgl2.limits.textureSize], [2, 1, 2048]);
  for (const entry of [webgpu, webgl2, webgl1]) {
    assert.deepEqual([entry.usable, entry.inWorker], [true, entry === webgpu]);
    assert.deepEqual(formsOf(entry), ['exp2', 'log', 'exp2']);
  }
});

test('a function that is wrong in every form is named', async () => {
  const { webgl2 } = await inspect({ faults: ['noWebGpu', 'wrongLog', 'wrongLog2'] });
  assert.deepEqual([webgl2.usable, webgl2.math.log.error, ...formsOf(webgl2)], [false, 1, 'exp', 'failed', 'exp']);
  assert.match(webgl2.obstacle, /^webgl2 computes log wrongly/);
});

test('homegrad device reports on Node, as text and as JSON', async () => {
  prepareDawn();
  const [text, json, misuse] = await Promise.all(
    ['device', 'device --json', 'device gpu'].map((line) => homegrad(line)),
  );
  assert.deepEqual([text.code, json.code, misuse.code], [0, 0, 2]);
  assert.match(text.stdout, /^webgpu: usable\n.*webgl2: not usable\n +reason +there is no webgl2.*tanh +passed/s);
  const report = JSON.parse(json.stdout);
  assert.deepEqual([report.host, ...report.backends.map(({ usable }) => usable)], ['node', true, false, false, true]);
  assert.match(misuse.stderr, /device expects no operand but got "gpu"/);
});
