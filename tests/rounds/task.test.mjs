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
    quorum: 2,
    deadline: 60,
    maxExamples: 1e6,
    secure: false,
  };
  assert.deepEqual(await checkTask(given), { ...given, ...filled });
  const task = await checkTask({
    ...given,
    secure: true,
    strategy: { type: 'fedProx' },
    privacy: { epsilon: 1, delta: 1e-5 },
  });
  assert.deepEqual([task.quorum, task.strategy.mu, task.privacy.clipNorm], [3, 0.01, 1]);
  assert.deepEqual(await checkTask(task), task);
});

test('a wrong task is refused with the reason', async () => {
  const normed = { ...LINE, layers: [{ type: 'batchNorm' }, ...LINE.layers] };
  for (const [changes, reason] of [
    [{ secure: true, strategy: { type: 'trimmedMean' } }, /trimmed mean must see each update/],
    [{ secure: true, quorum: 2 }, /never sums fewer than 3/],
    [{ secure: true, perRound: 256 }, /perRound .* to 255/],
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
