// wasm threads in Node: the same bits as one thread, at no cost to small models or to an idle process.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import * as homegrad from '../../../dist/index.js';
import { countItems, data, fit, spec, train } from './problem.mjs';

// The tests ask for more threads than a small machine has cores.
Object.defineProperty(globalThis, 'navigator', { value: { hardwareConcurrency: 6 } });
const counts = countItems();
const helpers = [];
process.on('worker', (worker) => helpers.push(worker));
const living = () => helpers.filter(({ threadId }) => threadId !== -1);

async function open(t, options, network = spec) {
  const model = await homegrad.createModel(network, { backend: 'wasm', seed: 1, ...options });
  t.after(() => model.dispose());
  return model;
}

/** Gives the number of epochs that it took. */
async function fitUntilHelped(model) {
  const before = counts.offered - counts.own;
  let tries = 0;
  for (; counts.offered - counts.own === before; tries++) {
    assert.ok(tries < 1000, 'no helper took any work');
    await fit(model);
  }
  return tries;
}

test('any number of threads gives the same bits', async () => {
  const alone = await train(homegrad, { threads: 1 });
  assert.match(alone.device, /, 1 thread \(as asked for\)$/);
  assert.equal(helpers.length, 0);
  for (const threads of [2, 3, 5]) {
    const before = counts.offered - counts.own;
    const { device, digest } = await train(homegrad, { threads });
    assert.match(device, new RegExp(`, ${threads} threads`));
    assert.ok(counts.offered - counts.own > before, `with ${threads} threads, no helper took any work`);
    assert.equal(digest, alone.digest);
  }
});

test('a recurrence whose rows are dealt to threads gives the same bits', async (t) => {
  const layers = [
    { type: 'reshape', shape: [16, 48] },
    { type: 'lstm', units: 40, sequence: true },
    { type: 'gru', units: 30, reverse: true },
    { type: 'dense', units: 5 },
  ];
  const network = { ...spec, layers };
  const [alone, helped] = [await open(t, { threads: 1 }, network), await open(t, { threads: 4 }, network)];
  for (let epochs = await fitUntilHelped(helped); epochs > 0; epochs--) await fit(alone);
  assert.deepEqual(await helped.getWeights(), await alone.getWeights());
});

test('the device says why there are no more threads', async (t) => {
  assert.match((await open(t)).device, /4 threads .*the default/);
  assert.match((await open(t, { threads: 1000 })).device, /6 threads .*no more cores/);
});

test('neither a small model nor a first step starts a thread', async (t) => {
  const before = helpers.length;
  await fit(await open(t, {}, { ...spec, layers: [{ type: 'flatten' }, { type: 'dense', units: 5 }] }), 3);
  await (await open(t)).fit(data, { epochs: 1, batchSize: 150 });
  await sleep(50);
  assert.equal(helpers.length, before);
});

test('models share the helpers, which sleep when idle and end with a model whose memory they hold', async (t) => {
  const [first, second] = [await open(t, { threads: 3 }), await open(t, { threads: 2 })];
  await fitUntilHelped(first);
  await fitUntilHelped(second);
  const pool = living();
  assert.equal(pool.length, 2);

  await sleep(500);
  const start = process.cpuUsage();
  await sleep(500);
  const { user, system } = process.cpuUsage(start);
  assert.ok(user + system < 50_000, `an idle process used ${user + system} microseconds`);

  await Promise.all([...pool.map((helper) => (helper.ref(), once(helper, 'exit'))), first.dispose()]);
  await fitUntilHelped(second);
});

test('helpers follow a memory that grows', async (t) => {
  const [alone, helped] = [await open(t, { threads: 1 }), await open(t, { threads: 2 })];
  await fitUntilHelped(helped);
  await alone.setWeights(await helped.getWeights());
  const x = { shape: [3000, 16, 16, 3], data: Float32Array.from({ length: 3000 * 768 }, (_, i) => Math.sin(i)) };
  assert.deepEqual(await helped.predict(x), await alone.predict(x));
});

test('kernels are timed on all their threads, also while steps are taken alone', async (t) => {
  const model = await open(t, { threads: 2, tune: false });
  await fitUntilHelped(model);
  // On this clock, handing out an item takes a minute.
  const now = performance.now.bind(performance);
  performance.now = () => now() + 60_000 * counts.offered;
  t.after(() => delete performance.now);
  for (let before, tries = 0; before !== counts.offered; tries++) {
    assert.ok(tries < 1000, 'one thread never took over');
    before = counts.offered;
    await fit(model);
  }
  const { kernels } = await model.profile(data, { batchSize: 32 });
  assert.ok(kernels[0].milliseconds >= 60_000);
});

test('training goes on when a helper is ended, and the device says so', async (t) => {
  const model = await open(t, { threads: 2 });
  await fitUntilHelped(model);
  await Promise.all(living().map((helper) => helper.terminate()));
  await fit(model);
  assert.match(model.device, /1 thread \(a helper thread failed: it was ended\)/);
});

test('a shared memory is retried with a lower maximum, and then done without', async (t) => {
  const { Memory } = WebAssembly;
  let most;
  t.after(() => (WebAssembly.Memory = Memory));
  WebAssembly.Memory = function (limits) {
    if (limits.maximum > most) throw new RangeError('could not allocate memory');
    return new Memory(limits);
  };
  most = 20_000;
  await fitUntilHelped(await open(t, { threads: 2 }));
  most = 100;
  const model = await open(t, { threads: 2 });
  await fit(model);
  assert.match(model.device, /1 thread \(the engine refused a shared memory\)/);
});

test('a process exits although its model was never disposed of', async () => {
  const script = `import { createModel } from '${new URL('../../../dist/index.js', import.meta.url)}';
    import { countItems, fit, spec } from '${new URL('problem.mjs', import.meta.url)}';
    Object.defineProperty(globalThis, 'navigator', { value: { hardwareConcurrency: 2 } });
    const counts = countItems();
    const model = await createModel(spec);
    while (counts.own === counts.offered) await fit(model);`;
  await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', script], { timeout: 60_000 });
});
