// Participants who join late, stall, vanish and return, and a coordinator that is killed.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Coordinator } from './internals.mjs';
import {
  assertNear,
  eventually,
  firstRound,
  floats,
  memoryStore,
  openHall,
  points,
  tableOfSample,
  taskWith,
  vectorOf,
} from './kit.mjs';

const ONE = [1, 1, 1];
const shifted = (weights, by) => weights.map((weight) => weight + by);

async function answer(peers, update = ONE) {
  for (const peer of peers) peer.give(await peer.next('train'), 10, update);
}

test('nothing begins before the start, nor after it without a quorum', async (t) => {
  const hall = await openHall(t, taskWith());
  const first = await hall.scripted('first');
  assert.equal(hall.status().phase, 'lobby');
  hall.coordinator.start();
  await eventually(() => /waiting for a quorum of 2/.test(hall.status().message));
  assert.ok(!first.has('train'));
  await answer([await hall.scripted('second'), first]);
  await eventually(() => hall.status().round === 1);
});

test('a round ends at its deadline, and one who stalled is not asked again until heard from', async (t) => {
  const { hall, peers, request, start } = await firstRound(t, { rounds: 3, deadline: 1.5 }, 3);
  const [slow, ...quick] = peers;
  await answer(quick);
  await eventually(() => hall.status().round === 1);
  assert.equal(hall.states()[0], 'stalled');
  const seconds = await Promise.all(quick.map((peer) => peer.next('train')));
  slow.give(request, 10, [9, 9, 9]);
  await slow.next('rejected');
  quick.forEach((peer, i) => peer.give(seconds[i], 10, ONE));
  await slow.next('train');
  await answer(peers);
  assertNear(floats((await slow.next('final')).payload), shifted(start, 3));
  assert.deepEqual(
    hall.status().history.map(({ chosen }) => chosen),
    [3, 2, 3],
  );
});

test('short of a quorum, a round keeps what it has and takes a newcomer', async (t) => {
  const { hall, peers, start } = await firstRound(t, { deadline: 0.05 }, 2);
  await answer([peers[0]]);
  await eventually(() => hall.status().phase === 'waiting' && hall.states()[1] === 'stalled');
  await answer([await hall.scripted('late')], [3, 3, 3]);
  assertNear(floats((await peers[1].next('final')).payload), shifted(start, 2));
  assert.ok(!peers[0].has('train'));
});

test('one who is slower than the deadline still counts where the quorum needs it', async (t) => {
  const { hall, peers } = await firstRound(t, { deadline: 0.02 }, 2);
  await eventually(() => hall.states().every((state) => state === 'stalled'));
  await answer(peers);
  await hall.coordinator.finished;
});

test('one who vanishes is not waited for, and another is chosen in its place', async (t) => {
  const { hall, peers } = await firstRound(t, { perRound: 2, deadline: 3600 }, 3);
  await eventually(() => peers.filter((peer) => peer.has('train')).length === 2);
  const gone = peers.find((peer) => peer.has('train'));
  gone.channel.close();
  await answer(peers.filter((peer) => peer !== gone));
  await hall.coordinator.finished;
  assert.equal(hall.states()[peers.indexOf(gone)], 'offline');
});

test('one who returns in mid-round is the same participant, and is asked again only if it owes an update', async (t) => {
  const { hall, peers, request } = await firstRound(t, { quorum: 3 }, 3);
  await answer([peers[0]]);
  peers[1].channel.close();
  const [first, second] = [await hall.scripted('peer 1'), await hall.scripted('peer 2')];
  assert.equal((await peers[0].next('refused')).cause, 'replaced');
  first.give(request, 10, ONE);
  assert.match((await first.next('rejected')).message, /repeated/);
  await answer([second, peers[2]]);
  await hall.coordinator.finished;
  assert.ok(!first.has('train'));
  assert.deepEqual(
    hall.status().participants.map(({ id, rounds }) => [id, rounds]),
    [
      [1, 1],
      [2, 1],
      [3, 1],
    ],
  );
});

test("a round's weights are encoded once, and 500 participants make few reports", async (t) => {
  const hall = await openHall(t, taskWith({ data: { kind: 'tensors', test: 0 } }), { autoStart: 500 });
  const requests = new Set();
  hall.tap = ({ frame }) => void (Buffer.from(frame).includes('"type":"train"') && requests.add(frame));
  const times = [];
  hall.coordinator.onStatus(() => times.push(performance.now()));
  const peers = await Promise.all(Array.from({ length: 500 }, (_, i) => hall.scripted(`peer ${i} `)));
  await answer(peers);
  await hall.coordinator.finished;
  assert.deepEqual([requests.size, hall.status().history[0].participants], [1, 500]);
  assert.ok(times.length <= 2 + (times.at(-1) - times[0]) / 190);
});

test('a killed coordinator goes on with its links, its optimiser and its participants, as if nothing had happened', async (t) => {
  const run = async (isKilled) => {
    const fit = { ...taskWith().fit, batchSize: 100 };
    const hall = await openHall(t, taskWith({ rounds: 4, fit, strategy: { type: 'fedAdam' } }), { autoStart: 3 });
    const links = () => [hall.coordinator.invitationToken, hall.coordinator.organiserKey];
    const before = links();
    let updates = 0;
    // From the second update of the third round on, nothing arrives.
    hall.tap = ({ frame }) => !isKilled || !Buffer.from(frame).includes('"contribution"') || ++updates < 8;
    const phases = new Set();
    const all = [];
    for (const seed of [1, 2, 3])
      all.push(await hall.join(points(seed), { onStatus: ({ phase }) => phases.add(phase) }));
    if (isKilled) {
      await eventually(() => updates === 9);
      hall.tap = undefined;
      await hall.restart({ task: undefined });
      assert.deepEqual(
        [links(), hall.coordinator.resumed, hall.status().round, hall.status().phase],
        [before, true, 2, 'waiting'],
      );
    }
    await Promise.all(all.map(({ finished }) => finished));
    assert.equal(phases.has('reconnecting'), isKilled);
    const weights = await vectorOf(hall.coordinator);
    for (const participation of all) assert.deepEqual(await vectorOf(participation), weights);
    assert.ok(hall.status().history.every(({ participants, score }) => participants === 3 && score));
    await eventually(() => hall.states().join() === 'done,done,done');
    return weights;
  };
  assertNear(await run(true), await run(false));
});

test('one who comes back after the end, and after a restart, gets the final weights', async (t) => {
  const hall = await openHall(t, taskWith({ rounds: 2 }));
  const away = await hall.join(points(3));
  await assert.rejects(away.model(), { code: 'busy' });
  await away.leave();
  await away.finished;
  const all = [await hall.join(points(1)), await hall.join(points(2))];
  hall.coordinator.start();
  await all[0].finished;
  await hall.restart();
  await hall.coordinator.finished;
  const back = await hall.join(points(3), { identity: away.identity });
  await back.finished;
  assert.deepEqual(await vectorOf(back), await vectorOf(all[0]));
  assert.deepEqual(
    [away.status.phase, back.status.phase, back.status.round, hall.states().length],
    ['left', 'finished', 2, 3],
  );
});

test('an answer to a coordinator that has since been restarted is stale', async (t) => {
  const { hall, request } = await firstRound(t, { quorum: 1 }, 1);
  await hall.restart();
  const peer = await hall.scripted('peer 1');
  await peer.next('train');
  peer.give(request, 10, ONE);
  assert.match((await peer.next('rejected')).message, /too late/);
});

test('a stored federation is not taken for another, and a damaged file is named', async (t) => {
  const { bytes } = (await openHall(t, taskWith())).store;
  const open = (file, task) => Coordinator.open({ task, store: memoryStore(file) });
  await assert.rejects(
    open(bytes, taskWith({ rounds: 7, secure: true })),
    /differs from this one in rounds, quorum, secure/,
  );
  await assert.rejects(open(bytes.with(-40, bytes.at(-40) ^ 1)), { code: 'invalidFile', message: /checksum/ });
  for (const length of [0, 7, 100, bytes.length - 1])
    await assert.rejects(open(bytes.subarray(0, length)), { code: 'invalidFile' });
  await assert.rejects(open(bytes.with(3, 3)), { code: 'unsupportedVersion' });
});

test('a round that cannot be stored stops the coordinator, and nobody is given its weights', async (t) => {
  const { hall, peers } = await firstRound(t, {}, 2);
  hall.store.save = () => Promise.reject(new Error('the disk is full'));
  await answer(peers);
  await assert.rejects(hall.coordinator.finished, /disk is full/);
  assert.deepEqual([hall.status().phase, peers[0].has('final')], ['failed', false]);
});

test('sites that cannot agree are waited on, with the reason, until others come', async (t) => {
  const table = (...classes) =>
    new Blob([`x,kind\n${Array.from({ length: 60 }, (_, i) => `${i / 7},${classes[i % classes.length]}`).join('\n')}`]);
  const hall = await openHall(
    t,
    { title: 'Kinds', data: { kind: 'table', target: 'kind' }, rounds: 1, secure: false },
    { autoStart: true },
  );
  await hall.join(table('cat'));
  await hall.join(table('cat'));
  await eventually(() => /could not agree: .*cat/.test(hall.status().message));
  const third = await hall.join(table('cat', 'dog'));
  await third.finished;
  const model = await third.model();
  assert.deepEqual(model.labels, ['cat', 'dog']);
});

test("test data that does not suit the task is refused, and if it suits all but the sites' plan it costs only its scores", async (t) => {
  const task = { title: 'Kinds', data: { kind: 'table', target: 'kind' }, rounds: 1, quorum: 1, secure: false };
  await assert.rejects(openHall(t, task, { test: new Blob(['a,b\n1,2\n3,4']) }), /test data does not suit.*"kind"/);
  const hall = await openHall(t, task, {
    autoStart: true,
    test: new Blob([`a,kind${'\n1,small\n2,large'.repeat(5)}`]),
  });
  await (
    await hall.join(tableOfSample())
  ).finished;
  assert.match(hall.status().warnings.at(-1).message, /test data is not used: /);
});

test('a round that waits says how many sat it out', async (t) => {
  const { hall, peers, request } = await firstRound(t, {}, 2);
  peers[0].send({ type: 'pass', id: request.id, spent: false });
  await eventually(() => /quorum of 2; 1 sat it out.*learning rate/.test(hall.status().message));
});
