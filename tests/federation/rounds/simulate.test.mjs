// The simulator, through the package's own entry.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { simulate } from '../../../dist/federation.js';
import { createModel, loadModel } from '../../../dist/index.js';
import { assertNear, LINE, points, taskWith, vectorOf } from './kit.mjs';

const sites = [points(1), points(2, 80), points(3, 50)];
const weightsOf = ({ model }) => vectorOf({ model: () => model });

for (const strategy of [
  { type: 'fedAvg' },
  { type: 'fedProx', mu: 0.1 },
  { type: 'fedAdam', learningRate: 0.3, beta1: 0.5 },
  { type: 'trimmedMean', trim: 0.34 },
]) {
  test(`${strategy.type} learns the line, and every round has its scores`, async () => {
    const result = await simulate({ task: taskWith({ rounds: 30, strategy }), sites, test: points(9) });
    assert.deepEqual(
      result.history.map(({ round }) => round),
      Array.from({ length: 30 }, (_, i) => i + 1),
    );
    for (const { participants, examples, score, test } of result.history) {
      assert.deepEqual([participants, examples + score.examples, test.examples], [3, 170, 40]);
    }
    assert.ok(result.history.at(-1).score.loss < 0.01 * result.history[0].score.loss);
    assertNear(await weightsOf(result), [0.5, 2, -1], 0.05);
  });
}

test('a round of whole batches is one step of gradient descent on all the rows', async () => {
  const fit = { epochs: 1, batchSize: 200, optimizer: { type: 'sgd', learningRate: 0.1 } };
  const task = taskWith({ rounds: 3, seed: 5, fit, data: { kind: 'tensors', test: 0 } });
  const pooled = (part, ...shape) => ({
    shape,
    data: Float32Array.from(sites.flatMap((site) => [...site[part].data])),
  });
  const model = await createModel(LINE, { seed: 5 });
  await model.fit({ x: pooled('x', 170, 2), y: pooled('y', 170) }, { ...fit, epochs: 3 });
  const expected = await weightsOf({ model });
  assertNear(await weightsOf(await simulate({ task, sites })), expected);
  assertNear(await weightsOf(await simulate({ task: { ...task, secure: true }, sites })), expected, 1e-5);
});

test("FedProx holds each participant near the round's weights, and no optimiser state passes between them", async () => {
  const fit = { epochs: 5, batchSize: 200, optimizer: { type: 'sgd', learningRate: 0.1, momentum: 0.5 } };
  const task = taskWith({ rounds: 2, fit, data: { kind: 'tensors', test: 0 }, strategy: { type: 'fedProx', mu: 2 } });
  const model = await createModel(LINE, { seed: 0 });
  const optimizer = { ...fit.optimizer, proximal: 2 };
  for (let round = 0; round < 2; round++) await model.fit(sites[0], { ...fit, optimizer, resetOptimizer: true });
  assertNear(await weightsOf(await simulate({ task, sites: [sites[0], sites[0]] })), await weightsOf({ model }));
});

test('a seed repeats a run, with its choice of participants', async () => {
  const many = Array.from({ length: 8 }, (_, i) => points(i, 20 + 5 * i));
  const run = async (seed) => {
    const result = await simulate({ task: taskWith({ rounds: 5, perRound: 3, seed }), sites: many });
    assert.ok(result.history.every(({ chosen, participants }) => chosen === 3 && participants === 3));
    return { examples: result.history.map(({ examples }) => examples), weights: await weightsOf(result) };
  };
  const first = await run(1);
  assert.deepEqual(await run(1), first);
  assert.notDeepEqual((await run(2)).examples, first.examples);
  assert.ok(new Set(first.examples).size > 1);
});

test('sites with different ranges train one model, which takes raw rows after it is saved', async () => {
  const csv = (from) => {
    const rows = Array.from({ length: 60 }, (_, i) => [from + 10 * i, i % 2]);
    return new Blob([
      `mass,colour,price\n${rows.map(([mass, red]) => `${mass},${red ? 'red' : 'blue'},${mass / 10 + 50 * red}`).join('\n')}`,
    ]);
  };
  const task = { title: 'Prices', data: { kind: 'table', target: 'price' }, rounds: 20, secure: true };
  const { model, history } = await simulate({ task, sites: [csv(0), csv(500), csv(1000)] });
  assert.ok(history.at(-1).score.r2 > 0.9, JSON.stringify(history.at(-1)));
  const { predictions } = await (await loadModel(await model.save())).predict([{ mass: 800, colour: 'red' }]);
  assertNear(predictions, [130], 15);
});

test('a private task sends no score, and its model holds no history', async () => {
  const task = taskWith({
    rounds: 3,
    privacy: { epsilon: 8, delta: 1e-5 },
    fit: { ...taskWith().fit, batchSize: 100 },
  });
  const { model, history } = await simulate({ task, sites: [points(1, 1000), points(2, 1000)], test: points(9) });
  assert.equal(history.length, 3);
  assert.ok(history.every(({ score }) => score === undefined));
  assert.ok(history[2].test.loss < history[0].test.loss);
  assert.deepEqual(model.history, []);
  assert.deepEqual((await loadModel(await model.save())).privacy, { epsilon: 8, delta: 1e-5, steps: 0 });
});

test('the model of a task without privacy cannot pass for a new one', async () => {
  const { model } = await simulate({ task: taskWith(), sites });
  assert.equal(model.privacy.epsilon, Infinity);
  await assert.rejects(model.fit(points(1), { privacy: { epsilon: 1 } }), /trained elsewhere.*pretrained/);
});

test('onRound can end it, and so can a signal or an error', async () => {
  const task = taskWith({ rounds: 1000 });
  const { history } = await simulate({ task, sites, onRound: ({ round }) => round === 2 && 'stop' });
  assert.deepEqual(
    history.map(({ round, score }) => [round, score.examples > 0]),
    [
      [1, true],
      [2, true],
    ],
  );
  const abort = new AbortController();
  await assert.rejects(simulate({ task, sites, signal: abort.signal, onRound: () => abort.abort() }), {
    code: 'aborted',
  });
  await assert.rejects(simulate({ task, sites, onRound: () => assert.fail('mine') }), /mine/);
});

test('it says why where a real federation would wait', async () => {
  await assert.rejects(simulate({ task: taskWith({ quorum: 4 }), sites }), /quorum is 4, but sites has only 3/);
  await assert.rejects(
    simulate({ task: taskWith(), sites: [sites[0], { x: sites[1].y, y: sites[1].y }] }),
    /sites\[1\]: /,
  );
  const fit = { epochs: 20, optimizer: { type: 'sgd', learningRate: 1e6 } };
  await assert.rejects(simulate({ task: taskWith({ fit }), sites }), {
    code: 'noQuorum',
    message: /NaN or an infinity/,
  });
});
