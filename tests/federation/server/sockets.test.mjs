// The server's limits, over real sockets, with a stand-in for the coordinator that admits whoever sends one byte.

import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { WebSocket } from 'ws';

import { Address, connect, LIMITS, Sockets, WebServer } from './internals.mjs';

const MIB = 2 ** 20;
const TOKEN = Uint8Array.of(1);

async function until(condition) {
  while (!condition()) await sleep(5);
}

/** Beats are given by hand, so that no test depends on the machine's speed. */
async function serve(t, changes = {}, maxFrame = MIB) {
  const limits = { ...LIMITS, admissionMs: 120_000, beatMs: 600_000, ...changes };
  const peers = [];
  const sockets = new Sockets((channel) => {
    const peer = { channel, admitted: false, maxFrame: 1024, frames: [], isClosed: false };
    channel.onFrame = (frame) =>
      peer.admitted ? peer.frames.push(frame) : Object.assign(peer, { admitted: true, maxFrame });
    channel.onClose = () => (peer.isClosed = true);
    peers.push(peer);
    return peer;
  }, limits);
  const server = new WebServer(new Address({}), sockets, limits);
  const url = `ws://127.0.0.1:${await server.listen(0)}/federation`;
  const clients = [];
  t.after(() => (clients.forEach((client) => client.terminate()), server.close()));

  const open = async (options) => {
    const socket = new WebSocket(url, options);
    clients.push(socket);
    socket.closed = new Promise((resolve) => socket.on('close', (code, reason) => resolve(`${code} ${reason}`)));
    await once(socket, 'open');
    return Object.assign(socket, { peer: peers.at(-1) }).on('error', () => undefined);
  };
  const admit = async (options) => {
    const socket = await open(options);
    socket.send(TOKEN);
    await until(() => socket.peer.admitted);
    return socket;
  };
  const connections = () => [...sockets.connections];
  const beat = () => connections().forEach((one) => one.beat());
  return { url, peers, open, admit, beat, connections, sockets, server };
}

test('frames of any size pass both ways in order, and those sent before a close arrive', async (t) => {
  const { url, peers } = await serve(t);
  const channel = await connect(url);
  const [sent, received] = [[1, 65_536, 65_537, MIB, 3].map((size) => new Uint8Array(randomBytes(size))), []];
  channel.onFrame = (frame) => received.push(frame);
  for (const frame of [TOKEN, new Uint8Array(0), ...sent]) channel.send(frame);
  await until(() => peers[0].frames.length === sent.length);
  assert.deepEqual(peers[0].frames, sent);
  for (const frame of sent) peers[0].channel.send(frame);
  peers[0].channel.close(4000, 'é'.repeat(200));
  await new Promise((resolve) => (channel.onClose = resolve));
  assert.deepEqual(received, sent);
});

test('connecting says why it failed, and can be aborted', async (t) => {
  const { url } = await serve(t);
  await assert.rejects(connect(`${url}/other`), { code: 'unreachable', message: /cannot reach 127.*404/ });
  const controller = new AbortController();
  const attempt = connect(url, { signal: controller.signal });
  controller.abort();
  await assert.rejects(attempt, { code: 'aborted' });
});

test("another site's page or name gets no socket", async (t) => {
  const { url, open, peers } = await serve(t);
  await assert.rejects(open({ origin: 'https://other.test' }), /403/);
  await assert.rejects(open({ headers: { host: 'other.test' } }), /403/);
  assert.equal(peers.length, 0);
  await open({ origin: new URL(url).origin.replace('ws', 'http') });
});

test('without a token, a socket has little time and few bytes', async (t) => {
  const { open } = await serve(t);
  const large = await open();
  large.send(new Uint8Array(2000));
  assert.match(await large.closed, /^1009 .*at most 1024 bytes/);
  const chatty = await open();
  chatty.on('pong', (data) => chatty.ping(data)).ping(new Uint8Array(100));
  assert.match(await chatty.closed, /^1009 expected a token/);

  const hasty = await serve(t, { admissionMs: 500 });
  const [admitted, silent] = [await hasty.admit(), await hasty.open()];
  assert.match(await silent.closed, /^1008 no token/);
  assert.ok(!admitted.peer.isClosed);
});

test('a frame past the limit is refused before its end, and so is text', async (t) => {
  const { admit } = await serve(t);
  const [endless, wordy] = [await admit(), await admit()];
  for (let i = 0; i < 3; i++) endless.send(new Uint8Array(MIB / 2), { fin: false });
  wordy.send('hello');
  assert.match(await endless.closed, /^1009 .*at most 1048576 bytes/);
  assert.match(await wordy.closed, /^1003/);
  assert.deepEqual([...endless.peer.frames, ...wordy.peer.frames], []);
});

test('a quick sender is slowed and loses nothing, and a flood is cut off', async (t) => {
  const { admit, connections } = await serve(t, { framesPerSecond: 5, frameBurst: 20 });
  const [quick, flood] = [await admit(), await admit()];
  while (!connections()[0].isSlowed) (quick.send(TOKEN), await sleep(2));
  quick.send(Uint8Array.of(2));
  await until(() => quick.peer.frames.at(-1)[0] === 2);
  assert.ok(!quick.peer.isClosed);
  for (let i = 0; i < 2000; i++) flood.send(TOKEN);
  assert.match(await flood.closed, /^1008 more than 5 frames/);
  assert.ok(flood.peer.frames.length < 100);
});

test('when it is full, strangers give way to newcomers, and the admitted do not', async (t) => {
  const { open, admit } = await serve(t, { sockets: 3 });
  const [first, stranger] = [await admit(), await open(), await admit()];
  await admit();
  await stranger.closed;
  await assert.rejects(open(), /503/);
  assert.ok(!first.peer.isClosed);
});

test('whoever answers no ping is dropped', async (t) => {
  const { admit, beat, connections } = await serve(t);
  const [alive, gone] = [await admit(), await admit({ autoPong: false })];
  for (let i = 0; i <= LIMITS.silentBeats; i++) {
    assert.equal(connections().length, 2);
    const { received } = connections()[0];
    beat();
    await until(() => connections()[0].received > received);
  }
  await gone.closed;
  assert.ok(!alive.peer.isClosed);
});

test('a reader that stalls is dropped before its backlog grows, even if it keeps talking', async (t) => {
  const { admit, beat } = await serve(t, {}, MIB);
  const flooded = await admit();
  flooded.pause();
  let sent = 0;
  for (; !flooded.peer.isClosed; sent++) (flooded.peer.channel.send(new Uint8Array(MIB)), await sleep(2));
  // The system's own buffers take some megabytes too.
  assert.ok(sent < 64, `${sent} MiB were taken`);

  const talker = await admit();
  talker.pause();
  talker.peer.channel.send(new Uint8Array(64 * MIB));
  while (!talker.peer.isClosed) (talker.send(TOKEN), await sleep(10), beat());
  assert.ok(talker.peer.frames.length >= LIMITS.silentBeats);
});

test('large frames are read in turns, and whoever sits on a turn loses it', async (t) => {
  const { admit, beat, connections, sockets } = await serve(t, { leastTurns: 1, intakeBytes: MIB });
  const [sitter, ...others] = [await admit(), await admit(), await admit(), await admit()];
  sitter.send(new Uint8Array(100_000), { fin: false });
  await until(() => connections()[0].unfinished >= 100_000);
  for (const socket of others) socket.send(new Uint8Array(MIB));
  await until(() => sockets.intake.waiting.size === others.length);
  await sleep(50);
  for (const { received } of connections().slice(1)) assert.ok(received < MIB / 4, `${received} bytes were read`);

  beat();
  beat();
  await sitter.closed;
  await until(() => others.every(({ peer }) => peer.frames[0]?.length === MIB));
  assert.equal(sockets.intake.reserved, 0);
});
