// Cycles of create, fit, save and dispose in a page, with a count of all that they could leave behind.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { everyNth } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';

/** The optimising compiler's code and feedback keep growing for a while, whatever the library does. */
const HEAP_ALLOWANCE = 600_000;

/**
 * Runs in the page. WebGL objects and WebGPU buffers count until they are deleted. What has no such call, like a
 * pipeline or a wasm memory, counts until it is collected.
 */
function watch() {
  const [deletable, collectable, made] = [new Map(), [], {}];
  const wrap = (owner, name, then) => {
    const original = owner[name];
    owner[name] = function (...parameters) {
      const result = original.apply(this, parameters);
      then(result, this, parameters);
      return result;
    };
  };
  const note = (kind, object, isDeletable) => {
    if (object instanceof Promise)
      return void object.then(
        (value) => note(kind, value),
        () => undefined,
      );
    if (!object) return;
    made[kind] = (made[kind] ?? 0) + 1;
    if (isDeletable) deletable.set(object, kind);
    else collectable.push([kind, new WeakRef(object)]);
  };
  const owners = new WeakMap();
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of Object.keys(prototype).filter((key) => /^(create|fenceSync)/.test(key))) {
      wrap(prototype, name, (object, gl) => (note(`gl.${name}`, object, true), object && owners.set(object, gl)));
    }
    for (const name of Object.keys(prototype).filter((key) => key.startsWith('delete'))) {
      wrap(prototype, name, (_, __, [object]) => deletable.delete(object));
    }
  }
  for (const name of Object.keys(GPUDevice.prototype).filter((key) => key.startsWith('create'))) {
    wrap(GPUDevice.prototype, name, (object) => note(`gpu.${name}`, object, name === 'createBuffer'));
  }
  wrap(GPUBuffer.prototype, 'destroy', (_, buffer) => deletable.delete(buffer));
  wrap(GPUAdapter.prototype, 'requestDevice', (device) => note('gpu.device', device));
  wrap(OffscreenCanvas.prototype, 'getContext', (context) => note('context', context));
  wrap(WebAssembly, 'instantiate', (pending, _, [, imports]) => {
    note(
      'wasm.memory',
      pending.then((result) => imports.env?.memory ?? result.exports.memory),
    );
  });

  globalThis.census = () => {
    const alive = { wasmBytes: 0 };
    const count = (kind) => (alive[kind] = (alive[kind] ?? 0) + 1);
    for (const [object, kind] of deletable) {
      if (owners.get(object)?.isContextLost()) deletable.delete(object);
      else count(kind);
    }
    for (const entry of collectable.splice(0)) {
      const object = entry[1].deref();
      if (!object) continue;
      collectable.push(entry);
      count(entry[0]);
      if (object instanceof WebAssembly.Memory) alive.wasmBytes += object.buffer.byteLength;
    }
    return { alive, made };
  };
}

/** Runs in the page. One model stays, as in an app, so that closing the context cannot hide what the others leave. */
async function cycle([backend, times]) {
  const { createModel } = await import('/dist/index.js');
  const { ADAM, makeData, SPEC } = await import('/tests/api/model/fixtures.mjs');
  const options = { backend, worker: false, tune: false };
  globalThis.resident ??= await createModel(SPEC, options);
  for (let i = 0; i < times; i++) {
    const model = await createModel(SPEC, options);
    await model.fit(makeData(40), { optimizer: ADAM, epochs: 2, validation: 0.2, earlyStopping: {} });
    await model.save({ resumable: true });
    await model.dispose();
  }
}

export function testCycles(warmUp, times) {
  let server, browser;
  before(async () => ([server, browser] = await Promise.all([serve(), launchChromium()])));
  after(() => Promise.all([browser?.close(), server?.close()]));

  const witnesses = {
    wasm: 'wasm.memory',
    webgl1: 'gl.createTexture',
    webgl2: 'gl.createTexture',
    webgpu: 'gpu.createBuffer',
  };
  for (const [backend, witness] of everyNth(2, Object.entries(witnesses))) {
    test(`${backend}: ${times} cycles leave memory and GPU objects flat`, async (t) => {
      const page = await openPage(browser, server.url);
      t.after(() => page.close());
      await page.evaluate(watch);
      const session = await page.context().newCDPSession(page);
      const measureAfter = async (count) => {
        await page.evaluate(cycle, [backend, count]);
        for (let i = 0; i < 2; i++) await session.send('HeapProfiler.collectGarbage');
        const census = await page.evaluate(() => globalThis.census());
        await session.send('HeapProfiler.collectGarbage');
        const { usedSize, backingStorageSize = 0 } = await session.send('Runtime.getHeapUsage');
        return { ...census, heap: usedSize + backingStorageSize };
      };
      const [first, last] = [await measureAfter(warmUp), await measureAfter(times)];
      t.diagnostic(`the heap grew by ${last.heap - first.heap} bytes; alive: ${JSON.stringify(last.alive)}`);
      assert.ok(last.made[witness] - first.made[witness] >= times, 'the watch sees nothing');
      assert.deepEqual(last.alive, first.alive);
      assert.ok(last.heap - first.heap < HEAP_ALLOWANCE);
      assert.deepEqual(page.errors, []);
    });
  }
}
