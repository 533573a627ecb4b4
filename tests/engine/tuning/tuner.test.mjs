// The tuner in Node: when it runs, that it changes no result, and its cache file.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { scratchFolder } from '../../support/scratch.mjs';
import { FIT, makeData, stateOf, train, withModel } from './problem.mjs';

process.env.HOMEGRAD_CACHE_DIR = scratchFolder();

const NOW = { experimental: { tuneNow: true } };
const SAMPLE = readFileSync(new URL('./samples/schedules-v1.json', import.meta.url), 'utf8');
const untuned = await train({ tune: false });

const fileIn = (folder) => join(folder, 'schedules-v1.json');
const readStore = (folder) => JSON.parse(readFileSync(fileIn(folder), 'utf8'));

function session(folder, options) {
  const script = fileURLToPath(new URL('./session.mjs', import.meta.url));
  const env = { ...process.env, HOMEGRAD_CACHE_DIR: folder };
  return JSON.parse(execFileSync(process.execPath, [script, JSON.stringify(options)], { env, encoding: 'utf8' }));
}

/** How many programs had been loaded by the first step, and by the end of each epoch, of a fit with a long way to go. */
function loadsOfLongFit(t, options) {
  return withModel(options, async (model) => {
    const { mock } = t.mock.method(WebAssembly, 'instantiate');
    const controller = new AbortController();
    const loads = [];
    const onProgress = () => (loads[0] ??= mock.callCount());
    const onEpoch = () => loads.push(mock.callCount()) > 3 && controller.abort();
    const fit = model.fit(makeData(), { ...FIT, epochs: 1e8, onProgress, onEpoch, signal: controller.signal });
    await assert.rejects(fit, { code: 'aborted' });
    mock.restore();
    return loads;
  });
}

test('tune: false, and a short fit, time nothing and store nothing', async (t) => {
  assert.deepEqual(await loadsOfLongFit(t, { tune: false }), [1, 1, 1, 1]);
  assert.deepEqual((await train({})).schedules, untuned.schedules);
  assert.ok(!existsSync(fileIn(process.env.HOMEGRAD_CACHE_DIR)));
});

test('an abort or a disposal in the middle of tuning stops the fit, and harms nothing', async (t) => {
  const oneStep = await withModel({ tune: false }, async (model) => {
    const controller = new AbortController();
    await model
      .fit(makeData(), { ...FIT, onProgress: () => controller.abort(), signal: controller.signal })
      .catch(String);
    return stateOf(model);
  });
  for (const code of ['aborted', 'disposed']) {
    await withModel(NOW, async (model) => {
      const controller = new AbortController();
      const { instantiate } = WebAssembly;
      const { mock } = t.mock.method(WebAssembly, 'instantiate', (...parameters) => {
        if (mock.callCount() === 1) code === 'aborted' ? controller.abort() : void model.dispose();
        return instantiate(...parameters);
      });
      await assert.rejects(model.fit(makeData(), { ...FIT, signal: controller.signal }), { code });
      mock.restore();
      if (code === 'aborted') assert.equal(await stateOf(model), oneStep);
    });
  }
});

test('a long fit tunes after its first step and within its first epoch', async (t) => {
  const [first, ...epochs] = await loadsOfLongFit(t, {});
  assert.equal(first, 1);
  assert.ok(epochs[0] > 1);
  assert.equal(new Set(epochs).size, 1);
  assert.equal(Object.keys(readStore(process.env.HOMEGRAD_CACHE_DIR).devices).length, 1);
});

test('choices join those of a version 1 file, and the next session takes them without timing', () => {
  const folder = scratchFolder();
  writeFileSync(fileIn(folder), SAMPLE);
  assert.equal(session(folder, NOW).state, untuned.state);
  const store = readStore(folder);
  const [sampled, [device, choices]] = Object.entries(store.devices);
  const { version } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
  assert.ok(
    device.startsWith(`homegrad ${version}; Node ${process.version}`),
    'src/base/version.ts follows package.json',
  );
  assert.deepEqual([sampled], Object.entries(JSON.parse(SAMPLE).devices));

  for (const key of Object.keys(choices)) choices[key] = 1;
  writeFileSync(fileIn(folder), JSON.stringify(store));
  const { state, schedules } = session(folder, NOW);
  assert.equal(state, untuned.state);
  assert.ok(schedules.includes(1));
  assert.equal(schedules.filter((schedule) => schedule === 1).length, Object.keys(choices).length);
  assert.deepEqual(readStore(folder), store);
  assert.deepEqual(session(folder, { tune: false }), untuned);
});

test('a damaged store is replaced, and one that cannot be written is done without', () => {
  const folder = scratchFolder();
  for (const text of [SAMPLE.slice(0, 60), '{"version":1,"devices":{"a":null,"b":{"1":"x"}}}']) {
    writeFileSync(fileIn(folder), text);
    assert.equal(session(folder, NOW).state, untuned.state);
    assert.equal(Object.keys(readStore(folder).devices).length, 1);
  }
  assert.equal(session(join(fileIn(folder), 'under a file'), NOW).state, untuned.state);
});
