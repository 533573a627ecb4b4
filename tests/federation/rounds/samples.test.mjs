// Each version of the wire and of the coordinator's file, as it was recorded. Each side of today meets the other of then.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { channelPair, invitationOver, readFromCoordinator, readToCoordinator } from './internals.mjs';
import { assertNear, eventually, floats, memoryStore, openHall, tableOfSample, vectorOf } from './kit.mjs';

const sample = (name, version = 'v1') => readFileSync(new URL(`samples/${version}.${name}`, import.meta.url));

const conversation = String(sample('conversation.txt'))
  .split('\n')
  .filter(Boolean)
  .map((line) => {
    const [direction, start, header, payload] = line.split('\t');
    const frame = Buffer.concat([Buffer.from(start, 'hex'), Buffer.from(header), Buffer.from(payload, 'hex')]);
    return { up: direction === '>', frame, ...JSON.parse(header) };
  });
const recorded = (type) => conversation.filter((line) => line.type === type);
const FINAL = [...floats(readFromCoordinator(recorded('final')[0].frame).payload)];

test('the coordinator takes the messages of version 1, with the vote on units before them', async (t) => {
  const hall = await openHall(t, undefined, { store: memoryStore(sample('lobby.state')), autoStart: true });
  const peer = await hall.connect();
  const ids = new Map();
  for (const { up, frame, type, id } of conversation) {
    if (type === 'statistics') {
      // A participant that knows no vote refuses an outline of version 2, and so sends no statistics unchecked.
      const vote = await peer.next(type);
      assert.deepEqual([vote.outline.version, vote.outline.ballot], [2, ['mass']]);
      peer.give(vote, 1, [], new Float64Array(49));
    }
    if (up) {
      const { payload, ...header } = readToCoordinator(frame);
      peer.send({ ...header, id: ids.get(id) }, payload);
    } else if (type !== 'progress') ids.set(id, (await peer.next(type)).id);
  }
  await eventually(() => hall.states()[0] === 'done');
  assert.ok(!peer.has('rejected'));
  assertNear(await vectorOf(hall.coordinator), FINAL);
});

test('a participant works for a coordinator of version 1', async () => {
  const said = [];
  const dial = async () => {
    const [near, far] = channelPair();
    const rest = [...conversation];
    far.onFrame = (frame) => {
      said.push([readToCoordinator(frame), readToCoordinator(rest.shift().frame)]);
      while (rest[0]?.up === false) far.send(rest.shift().frame);
    };
    return near;
  };
  const invitation = await invitationOver(dial, recorded('hello')[0].secret);
  const options = { name: 'Sample', identity: recorded('join')[0].identity, alone: false };
  const participation = await invitation.join(await invitation.prepare(tableOfSample()), options);
  await participation.finished;
  await eventually(() => said.at(-1)[0].type === 'done');
  for (const [now, then] of said)
    assert.deepEqual({ ...now, payload: now.payload.length }, { ...then, payload: then.payload.length });
  assert.deepEqual(await vectorOf(participation), FINAL);
});

test('a plain federation of version 1 resumes as one, from the task that never mentioned `secure`', async (t) => {
  const { secure, ...task } = recorded('task')[0].task;
  const hall = await openHall(t, task, { store: memoryStore(sample('running.state')) });
  await hall.restart();
  assert.deepEqual([secure, hall.status().task, hall.status().round], [false, recorded('task')[0].task, 1]);

  // One that was asked for by name has to be asked for again.
  const named = await openHall(t, { ...task, quorum: 3, secure: false });
  await assert.rejects(named.restart({ task: { ...task, quorum: 3 } }), /differs from this one in secure/);
});

test("a file of version 1 resumes with its weights and its optimiser's moments", async (t) => {
  const hall = await openHall(t, undefined, { store: memoryStore(sample('running.state')) });
  const peer = await hall.scripted('again', { identity: recorded('join')[0].identity });
  const request = await peer.next('train');
  assert.deepEqual(
    [request.round, floats(request.payload)],
    [2, floats(readFromCoordinator(recorded('train')[1].frame).payload)],
  );
  const update = recorded('contribution').find(({ id }) => id === recorded('train')[1].id);
  peer.send({ type: 'contribution', id: request.id }, readToCoordinator(update.frame).payload);
  await peer.next('score');
  assertNear(await vectorOf(hall.coordinator), FINAL);
});

for (const version of ['v1', 'v2']) {
  const resume = (t, name) => openHall(t, undefined, { store: memoryStore(sample(name, version)) });

  test(`a secure federation of ${version} remembers the sum that it was unmasking`, async (t) => {
    const hall = await resume(t, 'unmasking.state');
    const peers = await Promise.all([...'abc'].map((name) => hall.scripted(name)));
    const { round, again } = await peers[0].next('train');
    assert.deepEqual([hall.status().task.secure, round, again], [true, 1, true]);
  });

  test(`a finished federation of ${version} knows who was offline, and serves them`, async (t) => {
    const hall = await resume(t, 'finished.state');
    assert.deepEqual(hall.states(), ['offline', 'done', 'done', 'done']);
    const { payload } = await (await hall.scripted('offline')).next('final');
    assert.deepEqual([...floats(payload)], await vectorOf(hall.coordinator));
  });
}
