// Where a browser or a driver disagrees with plain arithmetic, or runs out of something. Apple's are stand-ins.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { cases } from '../support/extent.mjs';
import { chromiumBed, firefoxBed } from './harness.mjs';

const beds = { Chromium: chromiumBed(), Firefox: firefoxBed() };
after(() => Promise.all(Object.values(beds).map((bed) => bed.close())));

/** The answers of small custom layers to the row [-4, 1, 4, 9]. It runs in a page. */
async function answers([backend, names]) {
  const { createModel, defineLayer } = await import('/dist/index.js');
  const layers = {
    rootOfPositive: (x) => x.greater(0).select(x.sqrt(), 7),
    logOfRange: (x, { range }) => range(4).log().exp().add(x),
    overRange: (x, { range }) => range(4).greater(0).select(range(4).pow(-1).mul(6).add(x), 7),
    rootOfMinusOne: (x, { constant }) => x.less(100).select(x, constant(-1).sqrt()),
    zeroOverZero: (x, { range }) => x.greater(0).select(range(4).div(range(4)), 7),
    overflow: (x, { range }) => range(4).mul(100).exp().minimum(5).add(x),
  };
  const results = {};
  for (const name of names) {
    const spec = { input: [4], layers: [defineLayer(layers[name])], loss: 'mse' };
    const model = await createModel(spec, { backend, worker: false });
    const { data } = await model.predict({ shape: [1, 4], data: Float32Array.of(-4, 1, 4, 9) });
    results[name] = Array.from(data, (value) => String(Math.round(value * 1000) / 1000)).join(' ');
    await model.dispose();
  }
  return results;
}

const CONSTANTS = {
  logOfRange: '-4 2 6 12',
  overRange: '7 7 7 11',
  rootOfMinusOne: '-4 1 4 9',
  zeroOverZero: '7 1 1 1',
  overflow: '-3 6 9 14',
};

for (const browser of cases(['Chromium'], 'Firefox')) {
  test(`constants that are not finite give the same answers on every back end in ${browser}`, () =>
    beds[browser].withPage(async (page) => {
      for (const backend of ['wasm', 'webgpu', 'webgl2', 'webgl1']) {
        assert.deepEqual(await page.evaluate(answers, [backend, Object.keys(CONSTANTS)]), CONSTANTS, backend);
      }
    }));
}

test('a NaN on the side not chosen stays out, on a WebGL 2 whose mix is arithmetic', () =>
  beds.Chromium.withPage(async (page) => {
    await page.evaluate(() => {
      const { shaderSource } = WebGL2RenderingContext.prototype;
      // gl_FragCoord.w is 1, and keeps the driver from turning the arithmetic back into a choice.
      const arithmetic = '#define mix(a, b, c) ((a) + ((b) - (a)) * vec4(c) * gl_FragCoord.w)\n';
      WebGL2RenderingContext.prototype.shaderSource = function (shader, source) {
        shaderSource.call(this, shader, source.replace(/^#version.*\n/, `$&${arithmetic}`));
      };
    });
    assert.deepEqual(await page.evaluate(answers, ['webgl2', ['rootOfPositive']]), { rootOfPositive: '7 1 2 3' });
  }));

for (const options of cases([{}], { worker: false }, { backend: 'wasm', threads: 1 }, { backend: 'webgl2' })) {
  test(`a model too many is refused with the cure, and the cure works, with ${JSON.stringify(options)}`, () =>
    beds.Chromium.withPage(async (page) => {
      const outcome = await page.evaluate(async (options) => {
        const { createModel } = await import('/dist/index.js');
        const make = () => createModel({ input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' }, options);
        const predicts = async (model) =>
          Number.isFinite((await model.predict({ shape: [1, 1], data: Float32Array.of(1) })).data[0]);
        const models = [];
        let refusal;
        while (!refusal && models.length < 300) {
          await make().then(
            (model) => models.push(model),
            ({ code, message }) => (refusal = { code, message }),
          );
        }
        const first = await predicts(models[0]);
        for (const model of models.splice(1, 5)) await model.dispose();
        return { refusal, first, next: await predicts(await make()) };
      }, options);
      assert.equal(outcome.refusal.code, 'tooLarge');
      assert.match(outcome.refusal.message, /live models; call dispose\(\)/);
      assert.deepEqual([outcome.first, outcome.next], [true, true]);
    }));
}
