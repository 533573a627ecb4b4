// The WebGL executor's own promises: a step never stalls, nothing leaks, and a fault is an error, not a wrong number.

import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';

import { cases } from '../support/extent.mjs';
import { chromiumBed, installTools } from './harness.mjs';

const chromium = chromiumBed();
after(() => chromium.close());

/** In the page: counts every WebGL call in `calls`, and keeps each context in `contexts`. */
function spy() {
  Object.assign(globalThis, { calls: {}, contexts: new Set() });
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof value !== 'function' || name === 'constructor') continue;
      prototype[name] = function (...parameters) {
        globalThis.contexts.add(this);
        globalThis.calls[name] = (globalThis.calls[name] ?? 0) + 1;
        return value.apply(this, parameters);
      };
    }
  }
}

for (const backend of cases(['webgl2'], 'webgl1')) {
  const inPage = (run) =>
    chromium.withPage(async (page) => {
      await installTools(page);
      await page.evaluate(spy);
      return page.evaluate(run, backend);
    });

  describe(backend, () => {
    test('a step makes nothing, asks nothing and repeats no state', async () => {
      const calls = await inPage(async (backend) => {
        const { device, program, ramp, bind } = await globalThis.openTools(backend);
        const buffers = bind({ a: ramp(), b: ramp() });
        const executable = await device.load(program(['exchange', ['a', 'b'], ['a', 'b']]));
        executable.run(buffers, 2);
        globalThis.calls = {};
        executable.run(buffers, 10);
        return globalThis.calls;
      });
      const { activeTexture, ...rest } = calls;
      assert.ok(activeTexture <= 20);
      assert.deepEqual(rest, { isContextLost: 1, bindTexture: 20, bindFramebuffer: 10, drawArrays: 10, flush: 1 });
    });

    test('devices share a context and its shaders, and leave nothing behind', async () => {
      const { counts, links, contexts, released } = await inPage(async (backend) => {
        const keeper = await globalThis.openTools(backend);
        globalThis.calls = {};
        const users = [await globalThis.openTools(backend), await globalThis.openTools(backend)];
        for (const { device, program, ramp, bind } of users) {
          const buffers = bind({ a: ramp(), b: ramp() });
          (await device.load(program(['exchange', ['a', 'b'], ['t0', 'b']]))).run(buffers, 3);
          await buffers.get('b').read();
        }
        for (const { device } of users) device.dispose();
        const { calls } = globalThis;
        const kinds = ['Texture', 'Framebuffer', 'Program', 'Shader', 'Buffer'];
        const counts = kinds.map((kind) => [kind, calls[`create${kind}`], calls[`delete${kind}`]]);
        counts.push(['Sync', calls.fenceSync, calls.deleteSync]);
        const [gl] = globalThis.contexts;
        const released = [gl.isContextLost()];
        keeper.device.dispose();
        released.push(gl.isContextLost());
        return { counts, links: calls.linkProgram, contexts: globalThis.contexts.size, released };
      });
      for (const [kind, made, deleted] of counts) assert.equal(deleted, made, kind);
      assert.deepEqual({ links, contexts, released }, { links: 3, contexts: 1, released: [false, true] });
    });

    test('a lost context gives deviceLost, and the next device gets a new one', async () => {
      const result = await inPage(async (backend) => {
        const { device, program, ramp, bind, codeOf } = await globalThis.openTools(backend);
        const x = ramp();
        const double = program(['accumulate', ['x', 'x'], ['x'], [1]]);
        const executable = await device.load(double);
        const [gl] = globalThis.contexts;
        const { readPixels } = gl;
        gl.readPixels = (...parameters) => {
          gl.getExtension('WEBGL_lose_context').loseContext();
          readPixels.apply(gl, parameters);
        };
        const actions = [() => x.read(), () => executable.run(bind({ x }), 1), () => ramp(), () => device.load(double)];
        const codes = [];
        for (const action of actions) codes.push(await codeOf(action));
        const next = await globalThis.openTools(backend);
        device.dispose();
        return { codes, next: (await next.values(next.ramp(2)))[14] };
      });
      assert.deepEqual(result, { codes: new Array(4).fill('deviceLost'), next: 30 });
    });

    test('a draw that the driver drops is an error at the next read', async () => {
      const code = await inPage(async (backend) => {
        const { device, program, ramp, bind, codeOf } = await globalThis.openTools(backend);
        const x = ramp();
        const executable = await device.load(program(['accumulate', ['x', 'x'], ['x'], [1]]));
        const [gl] = globalThis.contexts;
        const { drawArrays } = gl;
        gl.drawArrays = (mode, first) => drawArrays.call(gl, mode, first, -1);
        executable.run(bind({ x }), 1);
        return codeOf(() => x.read());
      });
      assert.equal(code, 'deviceLost');
    });

    test('a GPU with no room for a texture gives tooLarge, and keeps what it has', async () => {
      const result = await inPage(async (backend) => {
        const { ramp, values, codeOf } = await globalThis.openTools(backend);
        const x = ramp();
        const [gl] = globalThis.contexts;
        gl.texImage2D = gl.texStorage2D = () => {
          gl.getError = () => delete gl.getError && gl.OUT_OF_MEMORY;
        };
        return [await codeOf(ramp), (await values(x))[14]];
      });
      assert.deepEqual(result, ['tooLarge', 15]);
    });

    test("a shader that does not compile is named, with the driver's words", async () => {
      const message = await inPage(async (backend) => {
        const { device, program } = await globalThis.openTools(backend);
        const broken = program(['accumulate', ['x', 'x'], ['x'], [1]]);
        broken.kernels[0].source += ' void more() { nonsense; }';
        return device.load(broken).catch((error) => error.message);
      });
      assert.match(message, /kernel accumulate.*nonsense/s);
    });
  });
}
