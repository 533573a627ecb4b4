// What a private fit pays, when it stops, and what it refuses.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, loadModel, privacySpent } from '../../../dist/index.js';
import { openBudget } from '../../../dist/privacy.js';
import { scratchFolder } from '../../support/scratch.mjs';
import { examples, SPEC, weightsOf } from './problems.mjs';

const data = examples(200);
const FIT = { batchSize: 20, epochs: 4 };
const create = (options, spec = SPEC) => createModel(spec, { backend: 'wasm', seed: 1, ...options });
const spentBy = (steps, noiseMultiplier) => privacySpent({ sampleRate: 0.1, noiseMultiplier, steps, delta: 1e-5 });
const newBudget = (epsilon) => openBudget('test', { epsilon, delta: 1e-5, folder: scratchFolder() });
const stepsIn = async (budget) => (await budget.history()).reduce((sum, { steps }) => sum + steps, 0);

test('an epsilon alone picks the least noise for the whole fit, which learns', async () => {
  const model = await create();
  const seen = [];
  const { privacy, history } = await model.fit(examples(2000), {
    optimizer: { type: 'adam', learningRate: 0.03 },
    batchSize: 200,
    epochs: 10,
    privacy: { epsilon: 3 },
    onProgress: ({ epsilon, totalSteps }) => seen.push([epsilon, totalSteps]),
  });
  const { noiseMultiplier } = privacy;
  const epsilon = await spentBy(100, noiseMultiplier);
  assert.deepEqual(privacy, { epsilon, delta: 1e-5, steps: 100, noiseMultiplier, sampleRate: 0.1, exhausted: false });
  assert.ok(epsilon > 2.95 && epsilon <= 3);
  assert.deepEqual(model.privacy, { epsilon, delta: 1e-5, steps: 100 });
  assert.deepEqual(seen.at(-1), [epsilon, 100]);
  assert.equal(history[2].epsilon, await spentBy(30, noiseMultiplier));
  assert.ok(history[9].loss < history[0].loss && history[9].accuracy > 0.7);
  assert.ok((await model.evaluate(examples(500, 2000))).accuracy > 0.7);
});

test("training stops at the model's limit, which holds over its life and in its file", async () => {
  const privacy = { epsilon: (await spentBy(25, 2)) + 1e-6, noiseMultiplier: 2 };
  const first = await create();
  await first.fit(data, { ...FIT, epochs: 1, privacy });
  const model = await loadModel(await first.save());
  const result = await model.fit(data, { ...FIT, privacy, validation: examples(20, 200) });
  assert.deepEqual([result.privacy.steps, result.privacy.exhausted, model.privacy.steps], [15, true, 25]);
  assert.equal(result.history.length, 2);
  assert.ok(result.history[1].validation.loss > 0);

  const file = await model.save();
  for (const more of [privacy, { epsilon: 0.5 }]) {
    const options = { privacy: more, optimizer: { type: 'sgd' } };
    await assert.rejects(model.fit(data, options), { code: 'budgetSpent', message: /model's epsilon/ });
  }
  assert.deepEqual(await model.save(), file);
});

test('a budget is shared by models, and no step is seen before it is charged', async () => {
  const budget = await newBudget((await spentBy(55, 2)) + 1e-6);
  const options = { ...FIT, privacy: { budget, noiseMultiplier: 2 } };
  await (await create()).fit(data, options);

  const model = await create();
  await model.pause();
  const fitting = model.fit(data, options);
  for (let step = 1; step <= 3; step++) {
    await model.step();
    assert.equal(await stepsIn(budget), 40 + step);
  }
  await model.resume();
  const { privacy } = await fitting;
  assert.deepEqual([privacy.steps, privacy.exhausted, privacy.epsilon], [15, true, await budget.spent()]);
  assert.equal(model.privacy.epsilon, await spentBy(15, 2));
  await assert.rejects((await create()).fit(data, options), { code: 'budgetSpent', message: /budget's epsilon/ });
});

test('a charge that is not stored buys no step', async () => {
  const model = await create();
  const before = await weightsOf(model);
  const budget = { ...(await newBudget(3)), charge: () => Promise.reject(new Error('the disk is gone')) };
  await assert.rejects(model.fit(data, { privacy: { budget } }), /the disk is gone/);
  assert.deepEqual(await weightsOf(model), before);
});

test('an abort refunds nothing, and resume finishes within the same epsilon', async () => {
  const [model, controller] = [await create(), new AbortController()];
  const options = { ...FIT, privacy: { epsilon: 2 } };
  let taken;
  const onProgress = ({ step }) => {
    taken = step;
    if (step > 0) controller.abort();
  };
  await assert.rejects(model.fit(data, { ...options, onProgress, signal: controller.signal }), { code: 'aborted' });
  assert.ok(model.privacy.steps >= taken);
  const copy = await loadModel(await model.save({ resumable: true }));
  const result = await copy.fit(data, { ...options, resume: true });
  assert.deepEqual([result.history.length, result.privacy.steps, result.privacy.exhausted], [4, 40 - taken, false]);
  assert.ok(copy.privacy.epsilon <= 2);
  const again = await (await loadModel(await copy.save({ resumable: true }))).fit(data, { ...options, resume: true });
  assert.deepEqual(again.privacy, result.privacy);
});

test('no noise is an infinite epsilon, and fits no limit', async () => {
  const model = await create();
  assert.equal((await model.fit(data, { privacy: { noiseMultiplier: 0 } })).privacy.epsilon, Infinity);
  assert.equal((await loadModel(await model.save())).privacy.epsilon, Infinity);
  for (const limit of [{ epsilon: 100 }, { budget: await newBudget(100) }]) {
    await assert.rejects((await create()).fit(data, { privacy: { noiseMultiplier: 0, ...limit } }), {
      code: 'budgetSpent',
    });
  }
});

test('a model claims no privacy once it has had a plain step, unless that was on public data', async () => {
  const privacy = { noiseMultiplier: 2 };
  const refusal = { code: 'invalidOption', message: /without privacy.*pretrained/ };
  for (const train of ['fit', 'learn']) {
    let model = await create();
    await model[train](data);
    assert.equal(model.privacy, undefined);
    await assert.rejects(model.fit(data, { privacy }), refusal);
    await model.fit(data, { ...FIT, privacy: { ...privacy, pretrained: true } });
    await assert.rejects(model[train]({ ...data, y: undefined }), { code: 'invalidData' });
    assert.equal(model.privacy.epsilon, await spentBy(40, 2));

    await model[train](data);
    model = await loadModel(await model.save());
    assert.equal(model.privacy.epsilon, Infinity);
    await assert.rejects(model.fit(data, { privacy }), refusal);
  }
});

test('the crumbs that a fit leaves of its limit buy no more steps', async () => {
  for (const privacy of [{ epsilon: 3 }, { budget: await newBudget(3) }]) {
    const model = await create();
    await model.fit(data, { ...FIT, privacy });
    await assert.rejects(model.fit(data, { ...FIT, privacy }), { code: 'budgetSpent', message: /of 3 is spent/ });
    assert.equal(model.privacy.steps, 40);
  }
});

test('weights from elsewhere keep their cost in the file, and nothing is added to it', async () => {
  const privacy = { epsilon: 2, delta: 1e-6 };
  const file = await (await create({ privacy })).save();
  const model = await loadModel(file);
  assert.deepEqual(model.privacy, { ...privacy, steps: 0 });
  await assert.rejects(model.fit(data, { privacy: { epsilon: 5 } }), /trained elsewhere/);
  await model.fit(data, { ...FIT, privacy: { noiseMultiplier: 2, delta: 1e-5, pretrained: true } });
  assert.equal(model.privacy.epsilon, await spentBy(40, 2));

  await assert.rejects(loadModel(file, { privacy }), /keeps its own privacy/);
  await assert.rejects(create({ privacy: null }), { code: 'invalidOption', message: /privacy: expects an object/ });
  for (const wrong of [{ epsilon: 1 }, { epsilon: -1, delta: 0.1 }, { epsilon: NaN, delta: 0.1 }])
    await assert.rejects(create({ privacy: wrong }), { code: 'invalidOption', message: /privacy must have/ });
});

test('learn is refused during a private fit, and a profile spends nothing', async () => {
  const model = await create();
  const options = { ...FIT, privacy: { epsilon: 2 } };
  const before = await model.save();
  assert.ok((await model.profile(data, { ...options, batchSize: 8 })).kernels.length > 0);
  assert.deepEqual(await model.save(), before);
  const fitting = model.fit(data, options);
  await assert.rejects(model.learn(data), { code: 'busy' });
  await fitting;
  assert.ok(model.privacy.epsilon <= 2);
});

test('whatever would let the examples past the noise is refused, and nothing changes', async () => {
  const privacy = { epsilon: 1 };
  const model = await create();
  const before = await model.save();
  for (const [options, message, given = data] of [
    [{ privacy }, /no stream/, () => [data]],
    [{ privacy, validation: 0.2 }, /give validation as/],
    [{ privacy, earlyStopping: {} }, /earlyStopping/],
    [{ privacy, schedule: { type: 'plateau' } }, /cosine or step/],
    [{ privacy, shuffle: false }, /shuffle/],
    [{ privacy, doctor: true }, /doctor/],
    [{ privacy: {} }, /give epsilon, a budget or noiseMultiplier/],
    [{ privacy: null }, /privacy is null/],
    [{ privacy: false }, /privacy: expects/],
    [{ privacy: { epsilon: 1, detla: 1e-5 } }, /did you mean "delta"/],
    [{ privacy: { epsilon: 0 } }, /epsilon/],
    [{ privacy: { epsilon: NaN } }, /epsilon/],
    [{ privacy: { epsilon: null, noiseMultiplier: 1 } }, /epsilon/],
    [{ privacy: { epsilon: 1, delta: 0 } }, /delta/],
    [{ privacy: { epsilon: 1, clipNorm: 0 } }, /clipNorm/],
    [{ privacy: { epsilon: 1, examples: 0 } }, /examples/],
    [{ privacy: { noiseMultiplier: -1 } }, /noiseMultiplier/],
    [{ privacy: { budget: 3 } }, /openBudget/],
    [{ privacy: { budget: newBudget(1) } }, /await openBudget/],
  ]) {
    await assert.rejects(model.fit(given, options), { code: 'invalidOption', message }, JSON.stringify(options));
  }
  assert.deepEqual(await model.save(), before);

  const fitted = await create({ preprocessing: { version: 1, kind: 'table' } });
  await assert.rejects(fitted.fit(data, { privacy }), { code: 'invalidOption', message: /preprocessing was fitted/ });
});

test('batch norm is refused by name until it is frozen', async () => {
  const block = { type: 'residual', layers: [{ type: 'batchNorm', name: 'norm' }] };
  const model = await create({}, { ...SPEC, layers: SPEC.layers.toSpliced(1, 0, block) });
  const message = /layer 3 \(norm\) mixes the examples.*layerNorm, or freeze it/;
  await assert.rejects(model.fit(data, { privacy: { epsilon: 1 } }), { code: 'invalidOption', message });
  await model.setTrainable({ norm: false });
  assert.equal((await model.fit(data, { privacy: { epsilon: 1 } })).privacy.steps, 7);
});

test('a delta that protects nobody is refused, and the default suits the number of examples', async () => {
  const model = await create();
  const budget = await openBudget('loose', { epsilon: 3, delta: 0.005, folder: scratchFolder() });
  for (const privacy of [
    { epsilon: 3, delta: 0.9 },
    { epsilon: 3, delta: 0.005 },
    { budget, delta: 1e-5 },
  ])
    await assert.rejects(model.fit(data, { ...FIT, privacy }), { code: 'invalidOption', message: /protects nobody/ });
  assert.equal(await budget.spent(), 0);
  assert.equal((await model.fit(data, { ...FIT, privacy: { epsilon: 3, delta: 0.004 } })).privacy.delta, 0.004);
  const many = { batchSize: 250_000, epochs: 1, privacy: { epsilon: 3, examples: 250_000 } };
  assert.equal((await (await create()).fit(data, many)).privacy.delta, 1e-6);
});
