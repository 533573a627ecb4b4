// What a coordinator refuses, and that the round comes out as if it had never been sent.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { readToCoordinator, writeMessage } from './internals.mjs';
import { assertNear, eventually, firstRound, floats, openHall, tableOfSample, taskWith } from './kit.mjs';

const SUMS = new Float64Array(8);

function frameOf(json, version = 1) {
  const header = Buffer.from(json, 'latin1');
  return Buffer.concat([
    Buffer.from('HGF'),
    Buffer.of(version),
    Buffer.from(Uint32Array.of(header.length).buffer),
    header,
  ]);
}

const contribution = (id, weight, update, sums = SUMS) =>
  writeMessage({ type: 'contribution', id }, Float64Array.of(weight), sums, Float32Array.from(update));

const BAD = {
  'no frame of ours': [() => Buffer.from('GET / HTTP/1.1'), /does not start with HGF/],
  'an empty frame': [() => new Uint8Array(), /does not start with HGF/],
  'a later version': [() => frameOf('{}', 2), /version 2/],
  'a header that is cut short': [(id) => contribution(id, 1, [9, 9, 9]).subarray(0, 20), /ends within its header/],
  'a header that is not JSON': [() => frameOf('{"type"'), /not JSON/],
  'a header that is not UTF-8': [() => frameOf('{"type":"\xff"}'), /not JSON/],
  'a header that is a list': [() => frameOf('[]'), /not an object/],
  'an unknown type': [() => frameOf('{"type":"constructor"}'), /unknown type/],
  'an unknown field': [(id) => frameOf(`{"type":"contribution","id":"${id}","__proto__":1}`), /unknown field/],
  'a missing field': [() => frameOf('{"type":"contribution"}'), /wrong or missing id/],
  'a payload where none belongs': [() => writeMessage({ type: 'leave' }, SUMS), /takes no payload/],
  "an organiser's command": [() => writeMessage({ type: 'command', id: 1, action: 'stop' }), /out of turn/],
  'a second join': [() => writeMessage({ type: 'join', identity: 'x'.repeat(16), name: '' }), /out of turn/],
  'an early farewell': [() => writeMessage({ type: 'done' }), /out of turn/],
  'a masked update in a plain round': [(id) => writeMessage({ type: 'secure', id }, SUMS), /no "secure" was asked/],
  'a short update': [(id) => contribution(id, 1, [9, 9]), /must have 84 bytes but has 80/],
  'a long update': [(id) => contribution(id, 1, [9, 9, 9, 9]), /must have 84 bytes but has 88/],
  'an oversized update': [(id) => contribution(id, 1, new Float32Array(1000)), /the limit is 2132/],
  'a stale update': [() => contribution('0.1', 1, [9, 9, 9]), /too late/],
  'a NaN at the end of an update': [(id) => contribution(id, 1, [9, 9, NaN]), /NaN or an infinity/],
  'an infinity in an update': [(id) => contribution(id, 1, [-Infinity, 9, 9]), /NaN or an infinity/],
  'an absurd value': [(id) => contribution(id, 1, [9, 3e38, 9]), /the limit is/],
  'a score that is not finite': [(id) => contribution(id, 1, [9, 9, 9], SUMS.with(1, NaN)), /sums holds a NaN/],
  ...Object.fromEntries(
    [0, -1, 0.5, 1.5, 501, 1e300, NaN, Infinity].map((weight) => [
      `a weight of ${weight}`,
      [(id) => contribution(id, weight, [9, 9, 9]), /whole number from 1 to 500/],
    ]),
  ),
};

for (const strategy of ['fedAvg', 'trimmedMean']) {
  test(`under ${strategy}, each bad message is refused and the round is unharmed`, async (t) => {
    const task = { data: { kind: 'tensors' }, rounds: 2, maxExamples: 500, strategy: { type: strategy } };
    const { hall, peers, request, start } = await firstRound(t, task, 3);
    const [first, second, bad] = peers;
    first.give(request, 100, [1, 2, 3], [10, 20, 0, 0, 0, 0, 0, 0]);
    for (const [name, [make, reason]] of Object.entries(BAD)) {
      bad.channel.send(make(request.id));
      assert.match((await bad.next('rejected')).message, reason, name);
    }
    first.give(request, 100, [9, 9, 9]);
    assert.match((await first.next('rejected')).message, /repeated/);
    await second.next('train');
    second.give(request, 300, [5, 6, 7]);

    const next = await second.next('train');
    const mean = strategy === 'fedAvg' ? [4, 5, 6] : [3, 4, 5];
    assertNear(
      floats(next.payload),
      start.map((weight, i) => weight + mean[i]),
    );
    const { history, participants } = hall.status();
    assert.deepEqual([history[0].chosen, history[0].participants, history[0].examples], [3, 2, 400]);
    assert.deepEqual(
      participants.map(({ refused }) => refused),
      [1, 0, Object.keys(BAD).length],
    );

    // An update of the last round is stale in this one.
    second.give(request, 300, [5, 6, 7]);
    assert.match((await second.next('rejected')).message, /too late/);
  });
}

test('an update from one who was not chosen is refused', async (t) => {
  const { peers, request } = await firstRound(t, { perRound: 2 }, 3);
  await eventually(() => peers.filter((peer) => peer.has('train')).length === 2);
  const other = peers.find((peer) => !peer.has('train'));
  other.give(request, 1, [9, 9, 9]);
  assert.match((await other.next('rejected')).message, /no "contribution" was asked/);
});

test('a plain update is refused in a secure round', async (t) => {
  const { peers, request } = await firstRound(t, { secure: true }, 3);
  peers[0].give(request, 1, [9, 9, 9]);
  assert.match((await peers[0].next('rejected')).message, /where a masked one is due/);
});

test('a stranger learns nothing, and each link opens only its own door', async (t) => {
  const hall = await openHall(t, taskWith());
  const { invitationToken, organiserKey } = hall.coordinator;
  assert.match(`${invitationToken} ${organiserKey}`, /^([0-9a-f]{32}) (?!\1)[0-9a-f]{32}$/);
  const hello = (role, secret) => writeMessage({ type: 'hello', role, secret });
  for (const [frame, cause] of [
    [hello('participant', ''), 'link'],
    [hello('participant', invitationToken.slice(0, -1)), 'link'],
    [hello('participant', `${invitationToken}0`), 'link'],
    [hello('participant', organiserKey), 'link'],
    [hello('organiser', invitationToken), 'link'],
    [writeMessage({ type: 'join', identity: 'x'.repeat(16), name: '' }), 'message'],
    [writeMessage({ type: 'command', id: 1, action: 'start' }), 'message'],
    [frameOf('{}', 2), 'version'],
    [new Uint8Array(3000), 'message'],
  ]) {
    const peer = await hall.connect();
    peer.channel.send(frame);
    peer.channel.send(hello('participant', invitationToken));
    await eventually(() => peer.isClosed);
    assert.deepEqual(
      peer.inbox.map((message) => [message.type, message.cause]),
      [['refused', cause]],
    );
    assert.equal(peer.channel.peer.admitted, false);
  }
  assert.deepEqual([hall.status().phase, hall.states()], ['lobby', []]);
});

test("a name cannot steer the organiser's terminal", async (t) => {
  const hall = await openHall(t, taskWith());
  await hall.scripted('\x1b[2J<b>Ana\u202e\n');
  await hall.scripted('\t');
  assert.deepEqual(
    hall.status().participants.map(({ name }) => name),
    ['[2J<b>Ana', 'Participant 2'],
  );
});

test('a wrong description and impossible statistics are refused, and the others agree', async (t) => {
  const task = { title: 'Kinds', data: { kind: 'table', target: 'kind' }, rounds: 1, quorum: 1, secure: false };
  const hall = await openHall(t, task, { autoStart: 2 });
  const bad = await hall.scripted('bad', { ready: false });
  let size;
  hall.tap = ({ frame, up }) => {
    if (up && Buffer.from(frame).includes('"contribution"')) size ??= readToCoordinator(frame).payload.length;
  };
  const good = await hall.join(tableOfSample());
  bad.send({ type: 'description', id: (await bad.next('describe')).id, description: { columnNames: 7 } });
  await bad.next('rejected');
  const request = await bad.next('statistics');
  await eventually(() => size);
  bad.give(request, 1, [], new Float64Array(size / 8 - 1).fill(-1e50));
  assert.match((await bad.next('rejected')).message, /no data could give/);
  bad.channel.close();
  await good.finished;
  assert.ok(good.status.history.at(-1).shared.loss < good.status.history[0].shared.loss);
});
