// Resuming a model with several inputs and outputs and with padding, and telling its data from other data.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { checkpoint } from '../../../dist/checkpoints.js';
import { createModel, loadModel } from '../../../dist/index.js';
import { graphExamples, graphStream, NOISY_GRAPH } from '../../engine/graph-problem.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { holdAfter, outcomeOf } from './problem.mjs';

const create = () => createModel(NOISY_GRAPH, { backend: 'wasm', threads: 1, seed: 1, tune: false });
const data = graphExamples(40);
const FIT = { batchSize: 8, epochs: 3, validation: graphExamples(16, { first: 500 }), earlyStopping: {} };

async function savedAfter(steps, source) {
  const model = await create();
  await holdAfter(model, steps, () => model.fit(source, FIT));
  const file = await model.save({ resumable: true });
  await model.dispose();
  return file;
}

/** The data with one value changed, in each of its tensors in turn. */
function* others() {
  for (const [member, tensors] of Object.entries(data)) {
    for (const name of Object.keys(tensors)) {
      const other = graphExamples(40);
      const values = other[member][name].data;
      values[values.length - 1] = values.at(-1) === 1 ? 0 : 1;
      yield other;
    }
  }
}

for (const [name, source] of Object.entries({ 'a data set': data, 'a stream': graphStream })) {
  test(`a fit on ${name} resumes to the bits and the metrics of an unbroken one`, async () => {
    const whole = await create();
    const expected = await outcomeOf(whole, await whole.fit(source, FIT));
    for (const steps of [4, 12]) {
      const model = await loadModel(await savedAfter(steps, source), { tune: false });
      assert.equal(await outcomeOf(model, await model.fit(source, { ...FIT, resume: true })), expected);
    }
  });
}

test('a change in any named tensor is noticed, and the order of the names is not', async () => {
  const model = await loadModel(await savedAfter(7, data));
  for (const other of others()) {
    await assert.rejects(model.fit(other, { ...FIT, resume: true }), {
      code: 'invalidData',
      message: /other examples/,
    });
  }
  const reordered = { ...data, x: { extras: data.x.extras, signal: data.x.signal } };
  const steps = [];
  await model.fit(reordered, { ...FIT, resume: true, onProgress: ({ step }) => steps.push(step) });
  assert.ok(steps[0] > 7);
});

test("a private fit's checkpoint knows each named tensor too", async () => {
  const run = checkpoint('private', { folder: scratchFolder() });
  const options = { batchSize: 20, privacy: { noiseMultiplier: 1 } };
  await run.fit(await create(), data, options);
  for (const other of others())
    await assert.rejects(run.fit(await run.load(), other, options), { code: 'invalidData' });
  assert.equal((await run.fit(await run.load(), data, options)).history.length, 1);
});
