// What holds for any profile of the problem. No figure of time is held to a size.

import assert from 'node:assert/strict';

import { BATCH, CLASSES, HIDDEN, INPUTS } from './problem.mjs';

const SOURCES = { wasm: /= store out0/, webgl1: /gl_Frag(Color|Data)/, webgl2: /#version 300 es/, webgpu: /@compute/ };

const sum = (items, field) => items.reduce((total, item) => total + item[field], 0);

export function assertSound({ stages, kernels, memory, ...profile }, backend) {
  assert.equal(profile.backend, backend);
  assert.ok(profile.msPerStep > 0 && profile.stepsPerRun >= 1 && Number.isFinite(profile.syncMs));
  assert.deepEqual(Object.keys(stages), ['upload', 'forward', 'backward', 'update', 'readBack']);
  for (const cost of [...Object.values(stages), ...kernels]) assert.ok(Number.isFinite(cost.milliseconds));
  for (const kernel of kernels) {
    assert.ok(kernel.milliseconds > 0 && kernel.calls >= 1 && kernel.bytes > 0, kernel.name);
    assert.match(kernel.source, SOURCES[backend]);
  }
  assert.deepEqual(
    kernels,
    kernels.toSorted((a, b) => b.milliseconds - a.milliseconds),
  );
  for (const name of ['forward', 'backward', 'update']) {
    const own = kernels.filter(({ stage }) => stage === name);
    for (const field of ['calls', 'flops', 'bytes']) assert.equal(stages[name][field], sum(own, field));
  }
  assert.ok(stages.upload.bytes > 0 && stages.readBack.bytes > 0);

  // The backward pass has both products of the second layer, and one of the first.
  const [first, second] = [2 * BATCH * INPUTS * HIDDEN, 2 * BATCH * HIDDEN * CLASSES];
  assert.ok(stages.forward.flops >= first + second && stages.forward.flops < 1.5 * (first + second));
  assert.ok(stages.backward.flops >= first + 2 * second);
  assert.ok(stages.update.calls > 0 || kernels.some(({ fusedUpdate }) => fusedUpdate));

  const weights = 4 * ((INPUTS + 1) * HIDDEN + (HIDDEN + 1) * CLASSES);
  assert.deepEqual([memory.weights, memory.optimizer], [weights, 2 * weights]);
  assert.ok(memory.data >= 4 * 4 * BATCH * INPUTS && memory.temporaries >= 4 * BATCH * HIDDEN && memory.tables > 0);
}
