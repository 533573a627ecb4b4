// How a federation and a participation end: who has a model, who is known to have it, and when there is none.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { loadModel } from '../../../dist/index.js';
import { readFromCoordinator, writeMessage } from './internals.mjs';
import { eventually, floats, openHall, points, taskWith, vectorOf } from './kit.mjs';

const vectorIn = ({ file }) => vectorOf({ model: () => loadModel(file) });
const served = (hall) => hall.status().participants.map((one) => one.served);

test('stopped in its first round, it has not finished, and nobody is given weights', async (t) => {
  const hall = await openHall(t, taskWith(), { autoStart: true });
  const models = [];
  const participation = await hall.join(points(1), { onModel: (model) => models.push(model) });
  const silent = await hall.scripted('silent');
  await eventually(() => participation.status.updates === 1);
  await assert.rejects(participation.model(), { code: 'busy' });
  hall.coordinator.stop();
  await assert.rejects(participation.finished, { code: 'refused', message: /no model/ });
  await assert.rejects(participation.model(), { code: 'busy' });
  assert.deepEqual([participation.status.phase, models, silent.has('final')], ['stopped', [], false]);

  await hall.restart();
  const { phase, hasModel, message } = hall.status();
  assert.deepEqual([phase, hasModel, /finished after/i.test(message)], ['stopped', false, false]);
  await assert.rejects(hall.coordinator.saveModel(), { code: 'busy' });
  await assert.rejects(hall.join(points(2)), { code: 'refused', message: /no model/ });
});

test('a participant does not take the first weights for a final model', async (t) => {
  const hall = await openHall(t, taskWith(), { autoStart: true });
  hall.tap = ({ frame, up, channel }) => {
    const message = up ? {} : readFromCoordinator(frame);
    if (message.type !== 'train') return true;
    setImmediate(() => channel.onFrame(writeMessage({ type: 'final', round: 0 }, message.payload)));
    return false;
  };
  const [participation] = [await hall.join(points(1)), await hall.join(points(2))];
  await assert.rejects(participation.finished, /no model/);
  await assert.rejects(participation.model(), { code: 'busy' });
});

test('a site that finished no round gets the model that its driver trained elsewhere, but not its own first', async (t) => {
  for (const change of [0, 1]) {
    const hall = await openHall(t, taskWith(), { driven: true });
    const participation = await hall.join(points(1));
    const weights = await hall.coordinator.currentWeights();
    weights['dense1.bias'].data[0] += change;
    await hall.coordinator.finish(weights);
    await participation.finished.catch(() => undefined);
    const phase = change ? 'finished' : 'stopped';
    assert.deepEqual([hall.status().phase, participation.status.phase], [phase, phase]);
  }
});

test('however a participant goes, it has stored the latest trained model that came', async (t) => {
  const endings = {
    left: (_, participation) => participation.leave(),
    removed: (hall) => hall.coordinator.remove(1),
    failed: (_, __, channel) => channel.onFrame(Uint8Array.of(1, 2, 3)),
  };
  for (const [phase, end] of Object.entries(endings)) {
    const hall = await openHall(t, taskWith({ rounds: 5, secure: true }));
    let latest, first;
    // The third round goes no further than its request.
    hall.tap = ({ frame, up, channel }) => {
      const message = up ? {} : readFromCoordinator(frame);
      if (message.type === 'train' && message.round === 3) latest = message;
      if (message.type === 'welcome' && message.member === 1) first = channel;
      return !(latest && message.type === 'secure');
    };
    const models = [];
    const onModel = async (model) => {
      await new Promise((resolve) => setTimeout(resolve, 20));
      models.push(model);
    };
    const participation = await hall.join(points(1), { onModel });
    for (const seed of [2, 3]) await hall.join(points(seed));
    hall.coordinator.start();
    await eventually(() => participation.status.modelRound === 2);
    await end(hall, participation, first);
    await participation.finished.catch(() => undefined);
    assert.deepEqual([participation.status.phase, models.at(-1).round, models.at(-1).final], [phase, 2, false]);
    assert.ok(models.every(({ round }) => round > 0));
    assert.deepEqual(await vectorIn(models.at(-1)), [...floats(latest.payload)]);
    assert.deepEqual(await vectorOf(participation), [...floats(latest.payload)]);
  }
});

test('a participant counts as served once it has stored the model, and is known to be after a restart', async (t) => {
  const hall = await openHall(t, taskWith(), { autoStart: 3 });
  let finishStoring;
  const slowly = ({ final }) => final && new Promise((resolve) => (finishStoring = resolve));
  const never = () => Promise.reject(new Error('the disk is full'));
  const quick = await hall.join(points(1));
  const slow = await hall.join(points(2), { onModel: slowly });
  const full = await hall.join(points(3), { onModel: never });
  await assert.rejects(full.finished, /disk is full/);
  assert.deepEqual(await vectorOf(full), await vectorOf(hall.coordinator));
  await quick.finished;
  await eventually(() => finishStoring && hall.states().join() === 'done,ready,offline');
  assert.deepEqual(served(hall), [true, false, false]);

  const leaving = slow.leave();
  finishStoring();
  await leaving;
  await eventually(() => served(hall)[1]);
  await hall.restart();
  assert.deepEqual(served(hall), [true, true, false]);
  let stored;
  await (
    await hall.join(points(3), { identity: full.identity, onModel: (model) => (stored = model) })
  ).finished;
  assert.deepEqual([stored.final, await vectorIn(stored)], [true, await vectorOf(quick)]);
  await eventually(() => served(hall)[2]);
});
