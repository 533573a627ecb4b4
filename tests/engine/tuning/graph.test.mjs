// The profiler and the tuner on a model with several inputs and outputs, and with padding.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';

import { createModel } from '../../../dist/index.js';
import { scratchFolder } from '../../support/scratch.mjs';
import { graphExamples, NOISY_GRAPH } from '../graph-problem.mjs';

process.env.HOMEGRAD_CACHE_DIR = scratchFolder();

const create = (options) => createModel(NOISY_GRAPH, { backend: 'wasm', threads: 1, seed: 1, ...options });
const data = graphExamples(64);

test('a profile times every stage and counts every tensor, and changes nothing', async () => {
  const model = await create();
  const before = await model.save();
  const { stages, memory, msPerStep } = await model.profile(data, { batchSize: 16 });
  assert.ok(msPerStep > 0 && stages.forward.flops > 0 && stages.backward.flops > 0);
  // Rows of 10, 3, 1, 1 and 1 floats, each padded to fours.
  assert.ok(memory.data >= 64 * 4 * (12 + 4 + 4 + 4 + 4));
  assert.equal(memory.optimizer, 2 * memory.weights);
  assert.deepEqual(await model.save(), before);
});

test('a tuned fit has the bits of an untuned one', async () => {
  const files = [];
  for (const options of [{ tune: false }, { experimental: { tuneNow: true } }]) {
    const model = await create(options);
    await model.fit(data, { batchSize: 16, epochs: 2 });
    files.push(await model.save());
  }
  assert.deepEqual(files[1], files[0]);
  assert.deepEqual(readdirSync(process.env.HOMEGRAD_CACHE_DIR), ['schedules-v1.json']);
});
