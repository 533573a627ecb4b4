// A coordinator in memory that can be killed, real participants for it, and peers that say whatever a test wants.

import assert from 'node:assert/strict';

import { HomegradError } from '../../../dist/index.js';
import { channelPair, Coordinator, invitationOver, readFromCoordinator, writeMessage } from './internals.mjs';

/** Three parameters: the bias, and then two weights. */
export const LINE = { input: [2], layers: [{ type: 'dense', units: 1 }], loss: 'mse' };

export const taskWith = (changes) => ({
  title: 'A line',
  data: { kind: 'tensors' },
  spec: LINE,
  rounds: 1,
  secure: false,
  fit: { epochs: 1, batchSize: 8, optimizer: { type: 'sgd', learningRate: 0.1 } },
  ...changes,
});

/** Points of y = 2a - b + 0.5. */
export function points(seed, rows = 40) {
  const x = Float32Array.from({ length: 2 * rows }, (_, i) => Math.sin(1000 * seed + i * i));
  const y = Float32Array.from({ length: rows }, (_, i) => 2 * x[2 * i] - x[2 * i + 1] + 0.5);
  return { x: { shape: [rows, 2], data: x }, y: { shape: [rows], data: y } };
}

export const floats = (bytes) => new Float32Array(new Uint8Array(bytes).buffer);

export async function eventually(condition) {
  for (const start = Date.now(); !condition(); await new Promise((resolve) => setTimeout(resolve, 2))) {
    assert.ok(Date.now() - start < 60_000, `never came true: ${condition}`);
  }
}

export async function vectorOf(holder) {
  const model = await holder.model();
  const weights = await model.getWeights().finally(() => model.dispose());
  return Object.keys(weights)
    .sort()
    .flatMap((name) => [...weights[name].data]);
}

export function assertNear(actual, expected, tolerance = 1e-6) {
  assert.equal(actual.length, expected.length);
  expected.forEach((value, i) =>
    assert.ok(Math.abs(actual[i] - value) <= tolerance, `[${i}]: ${actual[i]} is not ${value}`),
  );
}

export function memoryStore(bytes) {
  const store = { bytes, load: async () => store.bytes, save: async (next) => void (store.bytes = next) };
  return store;
}

/** A peer whose every message is written by the test. */
class Scripted {
  inbox = [];
  isClosed = false;

  constructor(channel) {
    this.channel = channel;
    channel.onFrame = (frame) => this.inbox.push(readFromCoordinator(frame));
    channel.onClose = () => (this.isClosed = true);
  }

  send(header, ...payload) {
    this.channel.send(writeMessage(header, ...payload));
  }

  has(type) {
    return this.inbox.some((message) => message.type === type);
  }

  /** Takes the first message of a type. */
  async next(type) {
    await eventually(() => this.has(type));
    return this.inbox.splice(
      this.inbox.findIndex((message) => message.type === type),
      1,
    )[0];
  }

  give({ id, scores, type }, weight, update = [], sums = new Float64Array(scores || type === 'score' ? 8 : 0)) {
    this.send(
      { type: 'contribution', id },
      Float64Array.of(weight),
      Float64Array.from(sums),
      Float32Array.from(update),
    );
  }
}

export async function openHall(t, task, options = {}) {
  const hall = {
    store: options.store ?? memoryStore(),
    coordinator: undefined,
    /** Sees each frame of each connection, `up` to the coordinator or down. Returning false drops it. */
    tap: undefined,

    async restart(changes = {}) {
      await hall.kill();
      hall.coordinator = await Coordinator.open({ task, ...options, store: hall.store, ...changes });
      hall.token = hall.coordinator.invitationToken;
    },

    async kill() {
      const { coordinator } = hall;
      hall.coordinator = undefined;
      await coordinator?.close();
    },

    async dial() {
      if (!hall.coordinator) throw new HomegradError('unreachable', 'the coordinator is down');
      const [near, far] = channelPair();
      for (const end of [near, far]) {
        const { send } = end;
        end.send = (frame) => hall.tap?.({ frame, up: end === near, channel: near }) === false || send(frame);
      }
      near.peer = hall.coordinator.accept(far);
      return near;
    },

    async connect() {
      return new Scripted(await hall.dial());
    },

    /** A scripted participant that is ready for rounds. */
    async scripted(name, { ready = true, identity = name.padEnd(16, '.') } = {}) {
      const peer = await hall.connect();
      peer.send({ type: 'hello', role: 'participant', secret: hall.token });
      peer.send({ type: 'join', identity, name });
      await peer.next('welcome');
      if (ready) peer.send({ type: 'ready' });
      return peer;
    },

    async join(data, { budget, ...joining } = {}) {
      const invitation = await invitationOver(hall.dial, hall.token);
      const site = await invitation.prepare(data, { budget });
      const participation = await invitation.join(site, {
        alone: false,
        model: { backend: 'wasm', seed: 1 },
        ...joining,
      });
      t.after(() => participation.leave());
      return participation;
    },

    status: () => hall.coordinator.status(),
    states: () => hall.status().participants.map(({ state }) => state),
  };
  await hall.restart();
  t.after(() => hall.kill());
  return hall;
}

/** A hall with scripted participants, each of which holds the first round's request. */
export async function firstRound(t, task, count, options) {
  const hall = await openHall(t, taskWith({ data: { kind: 'tensors', test: 0 }, ...task }), {
    autoStart: count,
    ...options,
  });
  const peers = [];
  for (let i = 0; i < count; i++) peers.push(await hall.scripted(`peer ${i + 1}`));
  await eventually(() => peers.some((peer) => peer.has('train')));
  const request = peers.flatMap(({ inbox }) => inbox).find(({ type }) => type === 'train');
  return { hall, peers, request, start: [...floats(request.payload)] };
}

/** The rows of the participant in the recorded conversations. */
export function tableOfSample() {
  const rows = Array.from({ length: 60 }, (_, i) => `${i / 4},${i % 3 ? 'red' : 'blue'},${i < 30 ? 'small' : 'large'}`);
  return new Blob([['mass,colour,kind', ...rows].join('\n')]);
}
