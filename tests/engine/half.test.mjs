// precision: 'float16' on each GPU back end: half floats are really stored, and loss scaling keeps small gradients.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { cases } from '../support/extent.mjs';
import { createModel } from '../../dist/index.js';
import { chromiumBed } from '../backends/harness.mjs';

const chromium = chromiumBed();
after(() => chromium.close());

const SPEC = {
  input: [32],
  layers: [
    { type: 'dense', units: 48, activation: 'tanh' },
    { type: 'dense', units: 4 },
    // The loss flattens this again, and its gradient must still be found.
    { type: 'reshape', shape: [2, 2] },
  ],
  loss: 'mse',
};

/** In the page: a short fit and gradients, on wasm and in float16, and the number of half-float buffers that each made. */
async function compare({ backend, spec }) {
  const { createModel, defineLoss } = await import('/dist/index.js');
  let halves = 0;
  const count = (prototype, name, isHalf) => {
    const original = prototype[name];
    prototype[name] = function (...parameters) {
      halves += isHalf(parameters) ? 1 : 0;
      return original.apply(this, parameters);
    };
  };
  count(WebGL2RenderingContext.prototype, 'texStorage2D', (given) => given[2] === WebGL2RenderingContext.RGBA16F);
  count(WebGLRenderingContext.prototype, 'texImage2D', (given) => given[7] === 0x8d61);
  count(GPUDevice.prototype, 'createShaderModule', ([{ code }]) => /read_write> out0: array<vec2u/.test(code));

  const wave = (shape, scale) => {
    return { shape, data: Float32Array.from({ length: shape[0] * shape[1] }, (_, i) => scale * Math.sin(i ** 1.5)) };
  };
  const results = [];
  for (const options of [{ backend: 'wasm' }, { backend, precision: 'float16' }]) {
    const open = (loss) => createModel({ ...spec, loss }, { ...options, seed: 1, worker: false });
    const model = await open('mse');
    const data = { x: wave([16, 32], 1), y: { ...wave([16, 4], 1), shape: [16, 2, 2] } };
    halves = 0;
    const { history } = await model.fit(data, { epochs: 20, batchSize: 16 });
    const result = { used: model.precision, halves, losses: history.map(({ loss }) => loss), gradients: [] };
    // Every gradient of the first lies below the least half float, and of the second above the largest.
    for (const scale of [1e-10, 1e10]) {
      const scaled = await open(defineLoss((outputs, targets) => outputs.sub(targets).square().mul(scale)));
      result.gradients.push(...Object.values(await scaled.getGradients(data)).map(({ data }) => [...data]));
    }
    results.push(result);
  }
  return results;
}

for (const backend of cases(['webgl2'], 'webgl1', 'webgpu')) {
  test(`${backend} stores half floats, learns as in float32, and keeps tiny and huge gradients`, async () => {
    const [float32, float16] = await chromium.withPage((page) => page.evaluate(compare, { backend, spec: SPEC }));
    assert.deepEqual([float32.used, float32.halves, float16.used], ['float32', 0, 'float16']);
    assert.ok(float16.halves >= 2, `${float16.halves} half buffers`);
    assert.ok(float16.losses.at(-1) < 0.7 * float16.losses[0]);
    float16.losses.forEach((loss, i) => assert.ok(Math.abs(loss / float32.losses[i] - 1) < 0.01));
    assert.equal(float16.gradients.length, 8);
    float32.gradients.forEach((exact, i) => {
      const error = Math.hypot(...exact.map((value, j) => value - float16.gradients[i][j])) / Math.hypot(...exact);
      // More than float32's rounding, and far less than a lost value.
      assert.ok(error > 1e-5 && error < 0.01, `gradient ${i} is off by ${error}`);
    });
  });
}

test('a driver that cannot store half floats is refused by name, and still serves float32', async () => {
  const seen = await chromium.withPage((page) =>
    page.evaluate(async (spec) => {
      const { createModel } = await import('/dist/index.js');
      const { getExtension } = WebGLRenderingContext.prototype;
      WebGLRenderingContext.prototype.getExtension = function (name) {
        return /half_float/.test(name) ? null : getExtension.call(this, name);
      };
      // These two claim half floats, and give bytes.
      const { texStorage2D } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.texStorage2D = function (target, levels, format, ...size) {
        texStorage2D.call(this, target, levels, format === this.RGBA16F ? this.RGBA8 : format, ...size);
      };
      const { createShaderModule } = GPUDevice.prototype;
      GPUDevice.prototype.createShaderModule = function ({ code }) {
        return createShaderModule.call(this, { code: code.replaceAll('2x16float', '2x16unorm') });
      };
      const outcomes = [];
      for (const backend of ['webgl1', 'webgl2', 'webgpu']) {
        const open = (precision) => createModel(spec, { backend, precision, worker: false });
        const { code, message } = await open('float16').catch((error) => error);
        outcomes.push({ code, message, plain: (await open('float32')).precision });
      }
      return outcomes;
    }, SPEC),
  );
  for (const { code, message, plain } of seen) {
    assert.deepEqual([code, plain], ['backendUnavailable', 'float32']);
    assert.match(message, /^web.* failed to .*half.*float16 needs/);
  }
});

test('wasm states that it uses float32, and an unknown precision is refused', async () => {
  const model = await createModel(SPEC, { backend: 'wasm', precision: 'float16' });
  assert.equal(model.precision, 'float32');
  await model.dispose();
  await assert.rejects(createModel(SPEC, { precision: 'half' }), { code: 'invalidOption', message: /precision/ });
});
