// Opening a back end, and the reasons for a refusal, on devices that are narrowed by patching the browser's API.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { chromiumBed, importSource, installTools } from './harness.mjs';

const chromium = chromiumBed();
after(() => chromium.close());

/** In the page: applies each named change to WebGPU, or to both versions of WebGL. */
function narrow(changes) {
  const wrap = (name, replacement, classes = [WebGLRenderingContext, WebGL2RenderingContext]) => {
    for (const { prototype } of classes) {
      const original = prototype[name];
      prototype[name] = function (...parameters) {
        return replacement(original.bind(this), ...parameters);
      };
    }
  };
  const answer = (key, value) => wrap('getParameter', (real, name) => (name === key ? value : real(name)));
  const hide = (pattern) => wrap('getExtension', (real, name) => (pattern.test(name) ? null : real(name)));
  const refuse = (pattern, classes = [OffscreenCanvas, HTMLCanvasElement]) =>
    wrap('getContext', (real, name, options) => (pattern.test(name) ? null : real(name, options)), classes);
  const adapterInfo = (info) => Object.defineProperty(GPUAdapter.prototype, 'info', { get: () => info });
  const patches = {
    hardwareAdapter: () => adapterInfo({ vendor: 'Test', architecture: 'adapter', isFallbackAdapter: false }),
    fallbackAdapter: () => adapterInfo({ isFallbackAdapter: true }),
    noWebGpu: () => delete Navigator.prototype.gpu,
    noAdapter: () => wrap('requestAdapter', async () => null, [GPU]),
    noDevice: () => wrap('requestDevice', () => Promise.reject(new Error('blocked')), [GPUAdapter]),
    noDispatch: () => wrap('dispatchWorkgroups', () => {}, [GPUComputePassEncoder]),
    hardware: () => answer(WebGLRenderingContext.RENDERER, 'Test GPU'),
    software: () => answer(WebGLRenderingContext.RENDERER, 'llvmpipe (LLVM 15)'),
    smallTextures: () => answer(WebGLRenderingContext.MAX_TEXTURE_SIZE, 2048),
    noWebGl: () => refuse(/webgl/),
    noWebGl2: () => refuse(/webgl2/),
    noOffscreenWebGl: () => refuse(/webgl/, [OffscreenCanvas]),
    noFloats: () => hide(/float/),
    noDrawBuffers: () => hide(/draw_buffers/),
    noParallelCompile: () => hide(/parallel/),
    noHighp: () => wrap('getShaderPrecisionFormat', () => ({ precision: 10 })),
    // The driver claims highp, and computes with fewer bits.
    shortMantissa: () =>
      wrap('readPixels', (real, ...parameters) => {
        real(...parameters);
        const bits = new Uint32Array(parameters[6].buffer);
        bits.set(bits.map((word) => word & ~0x7f));
      }),
    // The driver lists eight targets, and fills four.
    fourTargets: () => wrap('drawBuffers', (real, list) => real(list.slice(0, 4)), [WebGL2RenderingContext]),
  };
  for (const change of changes) patches[change]();
}

/** Opens a back end, and proves it by doubling a buffer. */
const open = (backend, ...changes) =>
  chromium.withPage(async (page) => {
    await installTools(page);
    // The machine's own adapter, which may be a real one, must not decide a test of WebGL.
    const adapter = changes.some((change) => /Adapter|WebGpu/.test(change)) ? [] : ['fallbackAdapter'];
    await page.evaluate(narrow, [...adapter, ...changes]);
    const result = await page.evaluate(async (backend) => {
      try {
        const { reason } = await globalThis.openDevice(backend);
        const { device, program, ramp, bind, values } = await globalThis.openTools(backend);
        const x = ramp();
        (await device.load(program(['accumulate', ['x', 'x'], ['x'], [1]]))).run(bind({ x }), 1);
        return { ...device.target, reason, last: (await values(x))[14] };
      } catch ({ name, code, message }) {
        return { name, code, reason: message };
      }
    }, backend);
    if (!result.code) assert.equal(result.last, 30);
    return result;
  });

/** What `'auto'` meets when it tries a back end: true if it is fit to be timed, and otherwise the obstacle. */
const RIVALS = [
  ['webgl2', ['software'], /software driver.*llvmpipe/],
  ['webgpu', ['fallbackAdapter'], /^webgpu runs on a software adapter/],
  ['webgpu', ['hardwareAdapter'], true],
  ['webgl2', ['hardware'], true],
  ['webgl1', ['hardware', 'noWebGl2'], true],
  ['webgpu', ['noWebGpu'], /no webgpu/],
  ['webgpu', ['noAdapter'], /webgpu found no adapter/],
  ['webgpu', ['hardwareAdapter', 'noDevice'], /webgpu got no device from Test adapter.*blocked/],
  ['webgpu', ['hardwareAdapter', 'noDispatch'], /webgpu failed to run a kernel/],
  ['webgl2', ['noWebGl'], /no webgl2 context/],
  ['webgl2', ['hardware', 'noFloats'], /webgl2 failed to draw to a float texture/],
  ['webgl1', ['hardware', 'noFloats'], /webgl1 has no float textures/],
  ['webgl2', ['hardware', 'noHighp'], /10 bits of highp/],
  ['webgl2', ['hardware', 'shortMantissa'], /webgl2 failed to draw/],
];

for (const [backend, changes, expected] of RIVALS) {
  test(`'auto' ${expected === true ? 'tries' : 'refuses'} ${backend} with ${changes.join(' and ')}`, async () => {
    const outcome = await chromium.withPage(async (page) => {
      await page.evaluate(narrow, changes);
      return page.evaluate(async (backend) => {
        const { openRival } = await import('/src/backends/open.ts');
        return openRival(backend).then(
          ({ target }) => target.backend,
          ({ obstacle }) => obstacle,
        );
      }, backend);
    });
    if (expected === true) assert.equal(outcome, backend);
    else assert.match(outcome, expected);
  });
}

test('a named back end is used even on a software driver', async () => {
  for (const name of ['webgl2', 'webgpu']) {
    const { backend, software } = await open(name, 'software');
    assert.deepEqual({ backend, software }, { backend: name, software: true });
  }
});

test('a named back end that fails its probe rejects with the reason and the cure', async () => {
  const { name, code, reason } = await open('webgl1', 'shortMantissa');
  assert.deepEqual({ name, code }, { name: 'HomegradError', code: 'backendUnavailable' });
  assert.match(reason, /webgl1 failed to draw.*use backend 'wasm'/);
});

test('the target has the limits that the device really has', async () => {
  const poor = await open('webgl1', 'noDrawBuffers', 'smallTextures', 'noParallelCompile', 'noOffscreenWebGl');
  assert.deepEqual([poor.maxOutputs, poor.maxTextureSize], [1, 2048]);
  assert.equal((await open('webgl2', 'fourTargets')).maxOutputs, 4);
  assert.ok((await open('webgl1')).maxOutputs >= 4);
  assert.equal((await open('wasm')).relaxedSimd, true);
});

test("in Node, 'auto' takes wasm and WebGL rejects", async () => {
  const { openDevice } = await importSource('src/backends/open.ts');
  const { device, reason } = await openDevice('auto');
  assert.equal(device.target.backend, 'wasm');
  assert.match(reason, /only when asked for.*no WebGL/);
  for (const backend of ['webgl1', 'webgl2']) {
    await assert.rejects(openDevice(backend), { code: 'backendUnavailable', message: new RegExp(backend) });
  }
});
