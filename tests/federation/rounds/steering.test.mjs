// The organiser's calls, and a program that drives the rounds.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { loadModel } from '../../../dist/index.js';
import { watchOver } from './internals.mjs';
import { assertNear, eventually, floats, openHall, points, taskWith, vectorOf } from './kit.mjs';

async function organiserOf(t, hall, options) {
  const organiser = await watchOver(
    hall.dial,
    { base: 'https://example.org/class', secret: hall.coordinator.organiserKey },
    options,
  );
  t.after(() => organiser.close());
  return organiser;
}

test('an organiser starts, removes, saves and stops, and keeps its whole history across a restart', async (t) => {
  const hall = await openHall(t, taskWith({ rounds: 100_000 }));
  const connections = [];
  const organiser = await organiserOf(t, hall, { onConnection: (connected) => connections.push(connected) });
  assert.equal(organiser.invitation, `https://example.org/class/#/join/${hall.token}`);
  const all = [await hall.join(points(1)), await hall.join(points(2)), await hall.join(points(3))];
  await organiser.start();
  await eventually(() => organiser.status.round > 1);
  await organiser.remove(3);
  await assert.rejects(organiser.remove(4), /no participant 4/);
  await assert.rejects(all[2].finished, { code: 'refused' });
  assert.equal(all[2].status.phase, 'removed');

  await hall.kill();
  await eventually(() => connections.length === 1);
  await assert.rejects(organiser.stop(), { code: 'unreachable' });
  await hall.restart();
  await assert.rejects(hall.join(points(3), { identity: all[2].identity }), /removed this participant/);
  const resumedAt = hall.status().round;
  await eventually(() => organiser.status.round > resumedAt + 1);
  await organiser.stop();
  await all[0].finished;
  await eventually(() => organiser.status.phase === 'finished');
  assert.deepEqual([connections, organiser.status.history], [[false, true], hall.status().history]);
  assert.ok(organiser.status.history.every(({ score }) => score));
  assert.deepEqual(
    await vectorOf({ model: async () => loadModel(await organiser.saveModel()) }),
    await vectorOf(all[0]),
  );
});

test('stopped before any agreement, there is no model, and everyone is told', async (t) => {
  const hall = await openHall(t, { title: 'Early', data: { kind: 'table', target: 'y' }, rounds: 1 });
  const organiser = await organiserOf(t, hall);
  const peer = await hall.scripted('early', { ready: false });
  await assert.rejects(organiser.saveModel(), { code: 'busy' });
  await organiser.stop();
  assert.equal((await peer.next('refused')).cause, 'ended');
});

const weightsOf = (bias, ...weight) => ({
  'dense1.bias': { shape: [1], data: Float32Array.of(bias) },
  'dense1.weight': { shape: [2, 1], data: Float32Array.from(weight) },
});

test("a driven round begins from the driver's weights and rates, and gives back the mean", async (t) => {
  const hall = await openHall(t, taskWith({ strategy: { type: 'fedAdam' } }), { driven: true, autoStart: true });
  const { coordinator } = hall;
  assert.deepEqual(Object.keys(await coordinator.currentWeights()), ['dense1.bias', 'dense1.weight']);
  const peers = [await hall.scripted('first'), await hall.scripted('second')];
  for (const round of [1, 2]) {
    const running = coordinator.runRound({ weights: weightsOf(round, 2, 3), mu: 0.5, learningRate: 0.25 });
    await assert.rejects(coordinator.runRound({ weights: weightsOf(0, 0, 0) }), { code: 'busy' });
    for (const [i, peer] of peers.entries()) {
      const request = await peer.next('train');
      assert.deepEqual([request.mu, request.learningRate, ...floats(request.payload)], [0.5, 0.25, round, 2, 3]);
      peer.give(request, 10 + 20 * i, [4 * i, 0, -4], [10, 5, 0, 0, 0, 0, 0, 0]);
    }
    assert.deepEqual(await running, {
      weights: weightsOf(round + 3, 2, -1),
      examples: 40,
      participants: 2,
      score: { examples: 20, loss: 0.5 },
    });
  }
  await assert.rejects(coordinator.runRound({ weights: weightsOf(NaN, 0, 0) }), { code: 'invalidWeights' });
  await assert.rejects(coordinator.runRound({ weights: {} }), /dense1.bias is missing/);
  await assert.rejects(coordinator.runRound({ weights: weightsOf(0, 0, 0), mu: -1 }), { code: 'invalidOption' });
});

test('a driver scores weights, and ends the federation with them', async (t) => {
  const hall = await openHall(t, taskWith(), { driven: true, autoStart: true, test: points(9) });
  const all = [await hall.join(points(1)), await hall.join(points(2))];
  const { coordinator } = hall;
  const still = await coordinator.runRound({ weights: weightsOf(0, 0, 0), learningRate: 1e-9 });
  assertNear(still.weights['dense1.weight'].data, [0, 0]);
  const { participants, score, test: own } = await coordinator.scoreWeights(weightsOf(1.5, 2, -1));
  assertNear([participants, score.loss, own.loss], [2, 1, 1]);
  await coordinator.finish(weightsOf(0.5, 2, -1));
  await all[0].finished;
  assert.deepEqual(await vectorOf(all[0]), [0.5, 2, -1]);
  await assert.rejects(coordinator.runRound({ weights: weightsOf(0, 0, 0) }), /has ended/);
});

test('a driver is not kept waiting past the deadline, and can abort', async (t) => {
  const hall = await openHall(t, taskWith({ deadline: 0.1 }), { driven: true, autoStart: true });
  const run = (signal) => hall.coordinator.runRound({ weights: weightsOf(0, 0, 0), signal });
  await assert.rejects(run(), { code: 'noQuorum', message: /has not begun/ });
  await assert.rejects(run(AbortSignal.abort()), { code: 'aborted' });
  const peers = [await hall.scripted('first'), await hall.scripted('second')];
  await eventually(() => /handed a round/.test(hall.status().message));
  await assert.rejects(run(), { code: 'noQuorum', message: /only 0 answered/ });
  peers[1].channel.close();
  await eventually(() => hall.states()[1] === 'offline');
  await assert.rejects(run(), { code: 'noQuorum', message: /only 1 can take part/ });
});
