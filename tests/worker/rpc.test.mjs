// Calls across the worker's boundary, with both ends in this thread and a MessageChannel between them.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { setImmediate as nextTask } from 'node:timers/promises';

import { importSource } from '../backends/harness.mjs';

const { Client } = await importSource('src/worker/client.ts');
const { Server } = await importSource('src/worker/server.ts');

/** Serves `object` through a new channel, which ends with the test. */
async function connect(t, object) {
  const { port1: worker, port2: scope } = new MessageChannel();
  worker.terminate = () => worker.close();
  const server = new Server({ make: async () => object }, ['count'], scope.postMessage.bind(scope));
  scope.onmessage = ({ data }) => (data.type === 'call' ? server.call(data) : server[data.type](data.id));
  const client = new Client({ worker });
  t.after(() => client.stop('the test ended'));
  const handle = await client.create('make', []);
  return { worker, state: handle.state, call: (method, ...parameters) => client.call(handle, method, parameters) };
}

/** Counts until it is aborted, or reaches its limit. */
const counter = () => ({
  count: 0,
  async run({ limit = Infinity, signal, hooks }) {
    while (this.count < limit && !signal?.aborted) {
      hooks?.onCount(++this.count);
      await nextTask();
    }
    return this.count;
  },
});

test("arrays are copied once, without the rest of their buffer, and the caller's stay intact", async (t) => {
  let received;
  const { call } = await connect(t, { take: async (data) => void (received = data) });
  const whole = new Float32Array([1, 2, 3, 4]);
  const view = whole.subarray(1, 3);
  const done = call('take', { x: view, y: view, bytes: Buffer.from([7, 8]) });
  whole[1] = 9;
  await done;
  assert.deepEqual(received, {
    x: new Float32Array([2, 3]),
    y: new Float32Array([2, 3]),
    bytes: new Uint8Array([7, 8]),
  });
  assert.equal(received.x, received.y);
  assert.deepEqual([received.x.buffer.byteLength, received.bytes.buffer.byteLength], [8, 2]);
  assert.deepEqual(whole, new Float32Array([1, 9, 3, 4]));
});

test("a result's arrays are moved", async (t) => {
  const data = new Float32Array([1, 2]);
  const { call } = await connect(t, { give: async () => ({ a: { data }, b: [data] }) });
  assert.deepEqual((await call('give')).a.data, new Float32Array([1, 2]));
  assert.equal(data.length, 0);
});

test('proxies and cycles cross, and what cannot is refused', async (t) => {
  const { call } = await connect(t, { size: async ({ shape, self }) => [shape, self?.self === self] });
  const cyclic = { shape: new Proxy([2, 3], {}) };
  cyclic.self = cyclic;
  assert.deepEqual(await call('size', cyclic), [[2, 3], true]);
  assert.deepEqual(await call('size', new Proxy({ shape: [1] }, {})), [[1], true]);
  await assert.rejects(call('size', { shape: Symbol('shape') }), { name: 'HomegradError', code: 'invalidOption' });
  await assert.rejects(call('size', JSON.parse('['.repeat(999) + ']'.repeat(999))), { code: 'tooLarge' });
});

test('callbacks come in order before the result, with the properties up to date', async (t) => {
  const { call, state } = await connect(t, counter());
  const seen = [];
  assert.equal(await call('run', { limit: 3, hooks: { onCount: (count) => seen.push([count, state.count]) } }), 3);
  assert.deepEqual(seen, [
    [1, 1],
    [2, 2],
    [3, 3],
  ]);
});

test('an abort rejects the call, whether it comes before, during or as it ends', async (t) => {
  const { call, state } = await connect(t, counter());
  await assert.rejects(call('run', { signal: AbortSignal.abort('enough') }), { code: 'aborted', cause: 'enough' });
  assert.equal(state.count, 0);
  for (const limit of [1, Infinity]) {
    const controller = new AbortController();
    const hooks = { onCount: () => controller.abort() };
    await assert.rejects(call('run', { limit, signal: controller.signal, hooks }), { code: 'aborted' });
  }
});

test('a callback that throws stops the call, which rejects with what it threw', async (t) => {
  const { call } = await connect(t, counter());
  const mistake = new TypeError('in the page');
  const onCount = t.mock.fn(() => {
    throw mistake;
  });
  await assert.rejects(call('run', { hooks: { onCount } }), (error) => error === mistake);
  assert.equal(onCount.mock.callCount(), 1);
});

test('an unexpected error in the worker becomes an internal one', async (t) => {
  const { call } = await connect(t, { fail: () => Promise.reject(new RangeError('too far')) });
  await assert.rejects(call('fail'), { name: 'HomegradError', code: 'internal', message: /RangeError: too far/ });
});

test('a worker that fails rejects its pending calls and later ones', async (t) => {
  const { call, worker } = await connect(t, { hang: () => new Promise(() => {}) });
  const pending = call('hang');
  worker.onerror({ message: 'out of memory', preventDefault() {} });
  await assert.rejects(pending, { code: 'deviceLost', message: /out of memory/ });
  await assert.rejects(call('hang'), { code: 'deviceLost' });
});

test('without a lock, a silent worker is given up after a minute, and one that answers is not', async (t) => {
  const { worker, call } = await connect(t, { hang: () => new Promise(() => undefined), echo: async () => 1 });
  t.mock.timers.enable({ apis: ['setInterval'] });
  const pending = call('hang');
  for (let halves = 0; halves < 5; halves++) {
    t.mock.timers.tick(30_000);
    await once(worker, 'message');
  }
  assert.equal(await call('echo'), 1);
  worker.terminate();
  t.mock.timers.tick(60_000);
  await assert.rejects(pending, { code: 'deviceLost', message: /no sign of life for 60 seconds/ });
});
