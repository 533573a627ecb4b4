// A task's defaults, and the mistakes that are caught before anyone is invited.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { checkTask, Coordinator } from './internals.mjs';
import { LINE, taskWith } from './kit.mjs';

test('defaults are filled in, once', async () => {
  const given = { title: 'T', data: { kind: 'tensors' }, spec: LINE, rounds: 2 };
  const filled = {
    seed: 0,
    fit: {},
    strategy: { type: 'fedAvg' },
    quorum: 3,
    deadline: 60,
    maxExamples: 1e6,
    secure: true,
  };
  assert.deepEqual(await checkTask(given), { ...given, ...filled });
  const task = await checkTask({
    ...given,
    secure: false,
    strategy: { type: 'fedProx' },
    privacy: { epsilon: 1, delta: 1e-5 },
  });
  assert.deepEqual([task.quorum, task.strategy.mu, task.privacy.clipNorm], [2, 0.01, 1]);
  assert.deepEqual(await checkTask(task), task);
});

test('what only a plain federation can do is refused with the way to ask for one', async () => {
  for (const [changes, reason, autoStart] of [
    [{ strategy: { type: 'trimmedMean' } }, /trimmed mean must see each update/],
    [{ quorum: 2 }, /never sums fewer than 3 updates, but quorum is 2/],
    [{ perRound: 2 }, /never sums fewer than 3 updates, but perRound is 2/],
    [{ perRound: 256 }, /at most 255 updates, but perRound is 256/],
    [{ quorum: 500 }, /at most 255 updates, but quorum is 500/],
    [{}, /autoStart is 2, but a round needs a quorum of 3/, 2],
  ]) {
    const open = (secure) => Coordinator.open({ task: taskWith({ ...changes, secure }), autoStart });
    for (const message of [reason, /--plain or with "secure": false/])
      await assert.rejects(open(undefined), { code: 'invalidOption', message });
    await (await open(false)).close();
  }
  const crowd = await Coordinator.open({ task: taskWith({ secure: undefined }), autoStart: 500 });
  await crowd.close();
  assert.match(crowd.status().warnings[0].message, /at most 255 participants.*--plain/);
});

test('a start with fewer than a quorum is refused, since no round could begin', async () => {
  await assert.rejects(Coordinator.open({ task: taskWith(), autoStart: 1 }), /quorum of 2.*set the quorum to 1/);
});

test('a wrong task is refused with the reason', async () => {
  const normed = { ...LINE, layers: [{ type: 'batchNorm' }, ...LINE.layers] };
  for (const [changes, reason] of [
    [{ perRound: 1 }, /no round could reach its quorum of 2/],
    [{ round: 3 }, /did you mean "rounds"/],
    [{ rounds: 0 }, /rounds/],
    [{ title: '' }, /title/],
    [{ data: 'table' }, /data/],
    [{ deadline: 0 }, /deadline/],
    [{ strategy: { type: 'fedavg' } }, /did you mean "fedAvg"/],
    [{ strategy: { type: 'fedAvg', mu: 1 } }, /mu/],
    [{ strategy: { type: 'trimmedMean', trim: 0.5 } }, /trim/],
    [{ privacy: { epsilon: 1, delta: 0 } }, /delta/],
    [{ privacy: { epsilon: 0.01, delta: 1e-5 } }, /epsilon/],
    [{ privacy: { epsilon: 1, delta: 1e-5 }, spec: normed }, /batchNorm/],
    [{ fit: { validation: 0.1 } }, /validation/],
    [{ fit: { optimizer: { type: 'sdg' } } }, /sgd/],
    [{ spec: { ...LINE, layers: [{ type: 'dens' }] } }, /dense/],
  ]) {
    await assert.rejects(
      Coordinator.open({ task: taskWith(changes) }),
      { name: 'HomegradError', message: reason },
      JSON.stringify(changes),
    );
  }
  await assert.rejects(Coordinator.open({}), /expected a task/);
});
