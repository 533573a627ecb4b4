// On a device with each fault, training ends as accurate as a clean run, and the model says where it ran and why.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { cases, everyNth } from '../../support/extent.mjs';
import { onDevice } from './bed.mjs';
import { train } from './train.mjs';

const clean = await train({ backend: 'wasm' });

/** With these, a fit is long, and each GPU back end is faster than the next. */
const GPU_WINS = { wasm: 200, webgpu: 0.1, webgl: 1 };

async function trainEach(list) {
  const { train } = await import('/tests/backends/faults/train.mjs');
  const runs = [];
  for (const options of list) runs.push(await train(options));
  return runs;
}

function assertClean(run, backend) {
  assert.equal(run.backend, backend, run.reason);
  assert.ok(clean.accuracy > 0.7);
  assert.equal(run.accuracy, clean.accuracy);
  for (const figure of ['loss', 'first']) {
    assert.ok(Math.abs(run[figure] - clean[figure]) < 1e-3, `${figure} is ${run[figure]}, not ${clean[figure]}`);
  }
}

const GPUS = ['webgpu', 'webgl2', 'webgl1'];

for (const [faults, backends] of [
  [['wrongExp', 'wrongLog', 'wrongTanh'], cases(['webgl2'], 'webgl1', 'webgpu')],
  [['noDrawBuffers', 'twoTargets', 'falseTextureSize'], GPUS.slice(1)],
]) {
  test(`with ${faults.join(', ')}, a named GPU still trains`, async () => {
    const list = backends.map((backend) => ({ backend }));
    const runs = await onDevice({ faults }, trainEach, list);
    backends.forEach((backend, i) => assertClean(runs[i], backend));
  });
}

test('a named GPU whose exp is wrong in both forms is refused', async () => {
  const list = GPUS.map((backend) => ({ backend }));
  const runs = await onDevice({ faults: ['wrongExp', 'wrongExp2'] }, trainEach, list);
  GPUS.forEach((backend, i) => {
    assert.equal(runs[i].code, 'backendUnavailable');
    assert.match(runs[i].reason, new RegExp(`^${backend} computes exp and tanh wrongly on .*use backend 'wasm'`));
  });
});

/** The faults, where `'auto'` ends, and what it says of each back end above that. */
const STEPS = [
  [['wrongExp'], 'webgpu', []],
  [['noWebGpu'], 'webgl2', [/no webgpu/]],
  [['noWebGpu', 'noWebGl2'], 'webgl1', [/no webgpu/, /no webgl2 context in this worker/]],
  [['noWebGpu', 'noWebGl'], 'wasm', [/no webgpu/, /no webgl2 context/, /no webgl1 context/]],
  [['noWebGpu', 'noFloats'], 'wasm', [/no webgpu/, /failed to draw to a float texture/, /no float textures/]],
  [['noWebGpu', 'halfTargetsOnly'], 'wasm', [/no webgpu/, /half floats would round/, /half floats would round/]],
  [['noWebGpu', 'mediumpOnly'], 'wasm', [/no webgpu/, /10 bits of highp.*would round/, /10 bits of highp/]],
  [['noWebGpu', 'falseHighp'], 'wasm', [/no webgpu/, /read it back exactly/, /read it back exactly/]],
  [['wrongLog', 'wrongLog2'], 'wasm', GPUS.map(() => /computes log wrongly/)],
  [['noWorkers', 'noWebGpu'], 'webgl2', [/no webgpu/]],
];

for (const [faults, backend, obstacles] of everyNth(4, STEPS.toReversed())) {
  test(`with ${faults.join(' and ')}, 'auto' trains on ${backend} and says why`, async () => {
    const [run] = await onDevice({ faults, costs: GPU_WINS }, trainEach, [{}]);
    assertClean(run, backend);
    const refused = run.timings.filter(({ obstacle }) => obstacle);
    assert.deepEqual(
      refused.map((timing) => timing.backend),
      GPUS.slice(0, obstacles.length),
    );
    refused.forEach(({ obstacle }, i) => {
      assert.match(obstacle, obstacles[i]);
      assert.ok(run.reason.includes(obstacle), run.reason);
    });
  });
}

test("where only the page has a GPU, 'auto' stays in the worker and says so, and a named one trains on the page", async () => {
  const device = { workerFaults: ['noWebGpu', 'noOffscreenCanvas'] };
  const [auto, webgl, webgpu] = await onDevice(device, trainEach, [{}, { backend: 'webgl2' }, { backend: 'webgpu' }]);
  assertClean(auto, 'wasm');
  assert.match(auto.reason, /this worker has neither WebGPU nor WebGL.*worker: false/);
  assertClean(webgl, 'webgl2');
  assertClean(webgpu, 'webgpu');
});

test("without SIMD, 'auto' starts on the first GPU that works, even if only the page has it", async () => {
  const faults = ['noSimd', 'noWebGpu', 'noWebGl2'];
  const [run] = await onDevice({ faults, workerFaults: ['noOffscreenCanvas'] }, trainEach, [{}]);
  assertClean(run, 'webgl1');
  assert.match(run.reason, /^webgl1 was chosen because wasm needs WebAssembly SIMD.*no webgpu.*no webgl2 context/);
  const [refusal] = await onDevice({ faults: [...faults, 'noWebGl'] }, trainEach, [{}]);
  assert.equal(refusal.code, 'backendUnavailable');
  assert.match(refusal.reason, /^no back end works here: .*SIMD.*no webgl1 context.*; use Chrome/);
});

/** In the page: trains 40 models side by side, and counts the contexts and devices that are made for them. */
async function trainMany(backend) {
  const { ADAM, distance, makeData, SPEC, weightsOf } = await import('/tests/api/model/fixtures.mjs');
  let made = 0;
  for (const [{ prototype }, name] of [
    [OffscreenCanvas, 'getContext'],
    [HTMLCanvasElement, 'getContext'],
    [GPUAdapter, 'requestDevice'],
  ]) {
    const original = prototype[name];
    prototype[name] = function (...parameters) {
      made++;
      return original.apply(this, parameters);
    };
  }
  const trained = async (backend, seed) => {
    const model = await globalThis.homegrad.createModel(SPEC, { backend, seed, worker: false, tune: false });
    await model.fit(makeData(64), { optimizer: ADAM });
    return model;
  };
  const seeds = Array.from({ length: 40 }, (_, seed) => seed);
  const models = await Promise.all(seeds.map((seed) => trained(backend, seed)));
  // The others must outlive the first, which opened the context.
  await models[0].dispose();
  const gaps = [];
  for (const seed of [1, 20, 39]) {
    gaps.push(distance(await weightsOf(models[seed]), await weightsOf(await trained('wasm', seed))));
  }
  return { made, gap: Math.max(...gaps) };
}

for (const backend of cases(['webgl2'], 'webgl1', 'webgpu')) {
  test(`40 models on ${backend} share one context, and each trains as if alone`, async () => {
    const { made, gap } = await onDevice({}, trainMany, backend);
    assert.equal(made, 1);
    assert.ok(gap < 1e-4, `weights differ by ${gap}`);
  });
}
