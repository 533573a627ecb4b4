// The profiler and the tuner through the worker, on every back end.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { cases } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { assertSound } from './expect.mjs';

let server, browser, page;
before(async () => {
  server = await serve();
  browser = await launchChromium();
  page = await openPage(browser, server.url);
});
after(() => Promise.all([browser?.close(), server?.close()]));

function readStore() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open('homegrad-cache');
    opening.onerror = reject;
    opening.onsuccess = () => {
      const request = opening.result.transaction('texts').objectStore('texts').get('schedules-v1');
      request.onsuccess = () => resolve(JSON.parse(request.result));
      opening.result.close();
    };
  });
}

for (const backend of cases(['webgl2'], 'wasm', 'webgl1', 'webgpu')) {
  test(`${backend}: tuning and profiling change no bit, and the choices reach IndexedDB`, async () => {
    const inPage = async (name) => (await import('/tests/engine/tuning/problem.mjs')).trainBothWays(name);
    const { plain, tuned, profile } = await page.evaluate(inPage, backend);
    assert.equal(profile.timing, backend === 'wasm' ? 'sync' : 'timerQuery');
    assert.equal(tuned, plain);
    assertSound(profile, backend);
    const { devices } = await page.evaluate(readStore);
    const [, choices] = Object.entries(devices).find(([key]) => key.includes(`"backend":"${backend}"`));
    assert.ok(Object.keys(choices).length > 0);
    assert.deepEqual(page.errors.splice(0), []);
  });
}

/** The page's own thread sees no timer on WebGL 1 or WebGPU, and a disturbed one on WebGL 2. */
async function profileWithoutTimer(backend) {
  const { FIT, makeData, withModel } = await import('/tests/engine/tuning/problem.mjs');
  const override = (holder, name, isHit, answer) => {
    const original = holder[name];
    holder[name] = function (parameter) {
      return isHit(parameter) ? answer : original.call(this, parameter);
    };
  };
  const GPU_DISJOINT = 0x8fbb;
  override(WebGLRenderingContext.prototype, 'getExtension', (name) => name.includes('timer'), null);
  override(WebGL2RenderingContext.prototype, 'getParameter', (name) => name === GPU_DISJOINT, true);
  override(GPUSupportedFeatures.prototype, 'has', (name) => name === 'timestamp-query', false);
  return withModel({ backend, worker: false }, (model) => model.profile(makeData(), FIT));
}

for (const backend of cases(['webgl2'], 'webgl1', 'webgpu')) {
  test(`${backend}: with no timer to trust, a profile forces a sync and says so`, async () => {
    const profile = await page.evaluate(profileWithoutTimer, backend);
    assert.equal(profile.timing, 'sync');
    assertSound(profile, backend);
    assert.deepEqual(page.errors.splice(0), []);
  });
}
