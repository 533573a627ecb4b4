// The profiler in Node, and on the command line.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { digits, homegrad, scratch, write } from '../../cli/harness.mjs';
import { assertSound } from './expect.mjs';
import { FIT, makeData, stateOf, withModel } from './problem.mjs';

const data = makeData();

test('a profile accounts for the arithmetic and memory of the step', () =>
  withModel({}, async (model) => {
    const profile = await model.profile(data, FIT);
    assertSound(profile, 'wasm');
    assert.equal(profile.timing, 'sync');
  }));

test('without fusion there are more calls, and the update is a stage of its own', async () => {
  const profileOf = (fusion) => withModel({ experimental: { fusion } }, (model) => model.profile(data, FIT));
  const [fused, apart] = [await profileOf(true), await profileOf(false)];
  assert.ok(apart.stages.forward.calls > fused.stages.forward.calls);
  assert.ok(apart.stages.update.flops > fused.stages.update.flops);
  assert.ok(!apart.kernels.some(({ fusedUpdate }) => fusedUpdate));
});

test('profiles, also with another optimiser, change neither the model nor its later training', async () => {
  const states = (profiles) =>
    withModel({}, async (model) => {
      const seen = [];
      for (const optimizer of [FIT.optimizer, { type: 'sgd', momentum: 0.9 }]) {
        if (profiles) await model.profile(data, { optimizer, batchSize: 16 });
        seen.push(await stateOf(model));
        await model.fit(data, FIT);
      }
      return [...seen, await stateOf(model)];
    });
  assert.deepEqual(await states(true), await states(false));
});

test('a profile refuses bad input, a fit under way, an abort and a disposed model', () =>
  withModel({}, async (model) => {
    await assert.rejects(model.profile({ x: data.x }), { code: 'invalidData' });
    await assert.rejects(
      model.profile(() => [data]),
      { code: 'invalidData', message: /give one chunk/ },
    );
    await assert.rejects(model.profile(makeData(0)), { code: 'invalidData' });
    await assert.rejects(model.profile(data, { batchSise: 1 }), { code: 'invalidOption', message: /batchSize/ });
    await assert.rejects(model.profile(data, { signal: AbortSignal.abort() }), { code: 'aborted' });
    const fit = model.fit(data, FIT);
    await assert.rejects(model.profile(data), { code: 'busy' });
    await fit;
    const cutShort = assert.rejects(model.profile(data), { code: 'disposed' });
    await model.dispose();
    await cutShort;
  }));

test('train --profile prints tables or JSON, and saves nothing', async () => {
  const { images, labels } = digits('train', 128);
  write({ 'few/images.idx': images, 'few/labels.idx': labels });
  const { code, stdout } = await homegrad('train few --profile');
  assert.equal(code, 0);
  for (const stage of ['upload', 'forward', 'backward', 'update', 'read-back']) {
    assert.match(stdout, new RegExp(`^${stage} +\\d`, 'm'));
  }
  assert.match(stdout, /forced sync/);
  const { kernels, memory } = JSON.parse((await homegrad('train few --profile --json')).stdout);
  assert.ok(kernels.every(({ source }) => source !== ''));
  assert.ok(memory.weights > 4 * 784 * 128);
  assert.ok(!existsSync(join(scratch, 'model.safetensors')));
});
