// What a model file holds, how a fit goes on from one, and which files are refused.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { loadModel } from '../../../dist/index.js';
import { distance, makeData, weightsOf } from '../model/fixtures.mjs';
import { edited, fileOf, headerOf } from './header.mjs';
import { create, data, holdAfter, NOTES, outcomeOf, PLAN, stream } from './problem.mjs';

// PLAN after 45 steps, saved as resumable. Never replace it.
const sample = readFileSync(new URL('../model/samples/model-v1-full.safetensors', import.meta.url));
const refuses = (work, code, message) => assert.rejects(work, { name: 'HomegradError', code, message });

async function savedAfter(steps, source, options) {
  const model = await create();
  await holdAfter(model, steps, () => model.fit(source, options));
  const file = await model.save({ resumable: true });
  await model.dispose();
  return file;
}

test('a file holds labels, preprocessing, history and what learn() needs', async () => {
  const model = await create();
  const options = { epochs: 2, batchSize: 7, clipNorm: 0.1, classWeights: [1, 2, 3], validation: 0.2 };
  const [first, second] = [await model.fit(data, options), await model.fit(data, options)];
  const life = [...first.history, ...second.history].map((metrics, i) => ({ ...metrics, epoch: i + 1 }));
  const copy = await loadModel(await model.save());
  for (const { labels, preprocessing, history } of [model, copy]) {
    assert.deepEqual({ labels, preprocessing, history }, { ...NOTES, history: life });
  }
  for (const each of [model, copy]) await each.learn(data);
  assert.deepEqual(await copy.save(), await model.save());
  assert.deepEqual((await loadModel(await model.save(), { labels: ['a', 'b', 'c'] })).labels, ['a', 'b', 'c']);
});

test('preprocessing may fill its limit with the text that grows most in a file, and no more', async () => {
  const of = (count) => ({ version: 1, text: '"'.repeat(count) });
  const preprocessing = of((4 << 20) - 12);
  assert.deepEqual((await loadModel(await (await create({ preprocessing })).save())).preprocessing, preprocessing);
  await refuses(create({ preprocessing: of(4 << 20) }), 'tooLarge', /preprocessing takes more than 8388608 bytes/);
});

test('labels and preprocessing that would not come back as they are get refused', async () => {
  for (const labels of [['a', 'b'], ['a', 'b', 'b'], ['a', 'b', 'c', 'c'], ['a', 'b', 3], 'abc']) {
    await refuses(create({ labels }), 'invalidOption', /labels must be a list of 3 different strings/);
  }
  const cycle = { version: 1 };
  cycle.self = cycle;
  for (const [preprocessing, message] of [
    [{}, /version/],
    [{ version: 1, mean: NaN }, /holds NaN/],
    [{ version: 1, mean: new Float32Array(1) }, /holds a Float32Array/],
    [cycle, /more than 64 levels/],
  ]) {
    await refuses(create({ preprocessing }), 'invalidOption', message);
  }
  await refuses((await create()).save('model.safetensors'), 'invalidOption', /save options/);
});

const PLANS = {
  'early stopping and a plateau': [data, PLAN, [1, 13, 14, 45, 65]],
  'a cosine and a split': [data, { epochs: 3, schedule: { type: 'cosine' }, validation: 0.3 }, [4, 5, 14]],
  'a stream': [stream, { ...PLAN, epochs: 4, schedule: { type: 'step', every: 1 } }, [2, 4, 6, 12, 13, 24, 31]],
  'a stream with no validation': [stream, { epochs: 3 }, [6, 7]],
};
for (const [name, [source, options, stops]] of Object.entries(PLANS)) {
  test(`a fit with ${name} resumes from any step to the bits of an unbroken one`, async () => {
    const whole = await create();
    const result = await whole.fit(source, options);
    if (options === PLAN) assert.ok(result.bestEpoch < 4 && result.history.length < 30);
    const expected = await outcomeOf(whole, result);
    for (const steps of stops) {
      const model = await loadModel(await savedAfter(steps, source, options));
      let first;
      const onProgress = ({ step }) => (first ??= step);
      const resumed = await model.fit(source, { ...options, resume: true, onProgress });
      assert.ok(first > steps);
      assert.equal(await outcomeOf(model, resumed), expected, `after ${steps} steps`);
    }
  });
}

test('an aborted fit resumes with the rate that was set during it, and a finished one trains no more', async () => {
  const outcomes = [];
  for (const aborts of [false, true]) {
    const [model, controller] = [await create(), new AbortController()];
    const { fitting } = await holdAfter(model, 30, () => model.fit(data, { ...PLAN, signal: controller.signal }));
    await model.setLearningRate(0.005);
    if (aborts) controller.abort();
    else await model.resume();
    await fitting.catch(() => undefined);
    const result = await model.fit(data, { ...PLAN, resume: true, onProgress: () => assert.ok(aborts) });
    outcomes.push(await outcomeOf(model, result));
  }
  assert.equal(outcomes[1], outcomes[0]);
});

test('an unfinished fit is not resumed with other options or data', async () => {
  const model = await loadModel(sample);
  await refuses(model.fit(data, { ...PLAN, epochs: 9, resume: true }), 'invalidOption', /epochs: 30, not 9/);
  await refuses(model.fit(makeData(200), { ...PLAN, resume: true }), 'invalidData', /other examples/);
  await refuses(model.fit(PLAN.validation, { ...PLAN, resume: true }), 'invalidData', /other examples/);
  const streamed = await loadModel(await savedAfter(5, stream, { epochs: 2 }));
  await refuses(
    streamed.fit(() => [data], { epochs: 2, resume: true }),
    'invalidData',
    /at chunk 3/,
  );
});

test('the full sample of version 1 loads, and finishes its fit', async () => {
  const [model, whole] = [await loadModel(sample), await create()];
  assert.deepEqual([model.labels, model.preprocessing, model.history.length], [NOTES.labels, NOTES.preprocessing, 3]);
  const [resumed, expected] = [await model.fit(data, { ...PLAN, resume: true }), await whole.fit(data, PLAN)];
  assert.deepEqual([resumed.bestEpoch, resumed.history.length], [expected.bestEpoch, expected.history.length]);
  assert.ok(Math.abs(resumed.history.at(-1).loss - expected.history.at(-1).loss) < 0.02);
  const [got, wanted] = await Promise.all([model, whole].map(async (each) => (await weightsOf(each)).slice(0, 54)));
  assert.ok(distance(got, wanted) < 1e-3);
});

test('the fit in a file of any release is saved again with the same progress', async () => {
  const fitOf = (file) => JSON.parse(headerOf(file).header.__metadata__.fit);
  for (const name of ['full', 'long', 'long-fingerprint', 'private', 'stream', 'stream-fingerprint']) {
    const file = readFileSync(new URL(`../model/samples/model-v1-${name}.safetensors`, import.meta.url));
    const fit = fitOf(file);
    // The first release did not count the scored labels. These models have one for each example.
    const expected = { ...fit, bookmark: { scored: fit.bookmark.examples, ...fit.bookmark } };
    assert.deepEqual(fitOf(await (await loadModel(file)).save({ resumable: true })), expected, name);
  }
});

test('a changed bit is refused, unless it changes nothing that is loaded', async () => {
  const intact = await (await loadModel(sample)).save({ resumable: true });
  for (let at = 0; at < sample.length; at += 23) {
    const damaged = Uint8Array.from(sample);
    damaged[at] ^= 1 << (at % 8);
    const model = await loadModel(damaged).catch((error) =>
      assert.match(error.code, /^(invalidFile|unsupportedVersion)$/),
    );
    if (model) assert.deepEqual(await model.save({ resumable: true }), intact, `byte ${at}`);
    await model?.dispose();
  }
  const last = Uint8Array.from(sample);
  last[last.length - 4] ^= 1;
  await refuses(loadModel(last), 'invalidFile', /tensors do not match their checksum/);
});

test('a file with no checksum is still checked, and one past a limit is refused', async () => {
  const load = (change) => loadModel(edited(sample, change));
  await load(() => ({}));
  await refuses(
    load(() => ({ labels: '["a"]' })),
    'invalidFile',
    /labels must be/,
  );
  await refuses(
    load(() => ({ history: '[null]' })),
    'invalidFile',
    /history must be/,
  );
  await refuses(
    load(() => ({ fit: '{"options":{}' })),
    'invalidFile',
    /fit must be/,
  );
  await refuses(
    load(() => ({ preprocessing: '['.repeat(1e5) + ']'.repeat(1e5) })),
    'invalidFile',
    /64 levels/,
  );
  await refuses(
    load(() => ({ spec: '['.repeat(1e5) })),
    'invalidFile',
    /deeper than 64/,
  );
  await refuses(loadModel(fileOf(`{"a":[${'0,'.repeat(1 << 20)}0]}`)), 'invalidFile', /more than 1048576 values/);
  await refuses(loadModel(fileOf(`{${' '.repeat(1 << 25)}}`)), 'invalidFile', /at most 33554432 bytes/);

  const fit = JSON.parse(headerOf(sample).header.__metadata__.fit);
  const overflowed = await load(() => ({
    fit: JSON.stringify({ ...fit, bookmark: { ...fit.bookmark, losses: null } }),
  }));
  assert.equal((await overflowed.fit(data, { ...PLAN, resume: true })).history[3].loss, Infinity);
  for (const change of [{ rows: 204 }, { epochs: 30 }, { stopping: [] }, { scale: 'x' }]) {
    const model = await load(() => ({ fit: JSON.stringify({ ...fit, bookmark: { ...fit.bookmark, ...change } }) }));
    await refuses(model.fit(data, { ...PLAN, resume: true }), 'invalidFile', new RegExp(Object.keys(change)[0]));
  }
});
