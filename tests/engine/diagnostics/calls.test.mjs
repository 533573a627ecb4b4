// examine, checkGradients and findLearningRate, and the stop on divergence, in Node and on each back end of a page.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { createModel } from '../../../dist/index.js';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { cases } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { adam, classifier, dense, examples, largest } from './problems.mjs';
import { scenarios } from './scenarios.mjs';

describe('Node', () => {
  const fresh = (spec) => createModel(spec, { backend: 'wasm', seed: 1 });
  const data = examples(300, largest());
  for (const [name, scenario] of Object.entries(scenarios)) test(name, () => scenario({ backend: 'wasm' }));

  test('the calls work during a fit, and change no bit of it', async () => {
    const spec = classifier(dense(9), { type: 'batchNorm', activation: 'relu' }, { type: 'dropout', rate: 0.2 });
    const [model, twin, calls] = [await fresh(spec), await fresh(spec), []];
    const options = { optimizer: adam(0.01), epochs: 4 };
    const onEpoch = () =>
      calls.push(Promise.all([model.examine(data), model.checkGradients(data), model.findLearningRate(data)]));
    await Promise.all([model.fit(data, { ...options, onEpoch }), twin.fit(data, options)]);
    const seen = await Promise.all(calls);
    assert.ok(seen[3][0].loss < seen[0][0].loss);
    assert.ok(seen.every(([, check]) => check.ok));
    assert.deepEqual(await model.save(), await twin.save());
  });

  test('checkGradients finds no fault in recurrent, attention and convolution layers', async () => {
    const layers = [
      { type: 'reshape', shape: [3, 2] },
      { type: 'conv1d', filters: 4, kernel: 2, padding: 'same', activation: 'relu' },
      { type: 'selfAttention', heads: 2 },
      { type: 'layerNorm' },
      { type: 'lstm', units: 4 },
    ];
    const { ok, weights } = await (await fresh(classifier(...layers))).checkGradients(data);
    assert.ok(
      ok && weights.filter(({ verdict }) => verdict === 'ok').length >= weights.length - 2,
      JSON.stringify(weights),
    );
  });

  test('examine tells of one class alone, and copes with one example', async () => {
    const model = await fresh(classifier(dense(9, 'relu')));
    assert.equal((await model.examine(examples(20, () => 1))).findings[0].code, 'labels');
    assert.deepEqual((await model.examine(data, { examples: 1 })).findings, []);
  });

  test('bad options and data are refused by name', async () => {
    const model = await fresh(classifier());
    await assert.rejects(model.examine(data, { example: 3 }), {
      code: 'invalidOption',
      message: /did you mean "examples"/,
    });
    await assert.rejects(model.checkGradients({ x: data.x }), { code: 'invalidData' });
    await assert.rejects(model.examine(examples(0, largest())), { code: 'invalidData' });
    await assert.rejects(model.findLearningRate(data, { from: 1, to: 0.1 }), {
      code: 'invalidOption',
      message: /from is 1/,
    });
    await assert.rejects(model.fit(data, { onFinding: 1 }), { code: 'invalidOption' });
    await assert.rejects(model.fit(data, { doctor: 'no' }), { code: 'invalidOption' });
  });
});

describe('Chromium', () => {
  let server, browser, page;
  before(async () => {
    server = await serve();
    browser = await launchChromium();
    page = await openPage(browser, server.url);
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  test("a fit that diverges still stops when the doctor's module does not load", async () => {
    const [finding, loss] = await page.evaluate(async () => {
      const { createModel } = await import('/dist/index.js');
      const { curve, examples, regressor, sgd } = await import('/tests/engine/diagnostics/problems.mjs');
      const [model, data] = [await createModel(regressor(), { backend: 'wasm', worker: false }), examples(64, curve)];
      const online = globalThis.fetch;
      globalThis.fetch = () => Promise.reject(new Error('offline'));
      const { findings } = await model.fit(data, { optimizer: sgd(1e4), epochs: 50 });
      globalThis.fetch = online;
      return [findings[0], (await model.evaluate(data)).loss];
    });
    assert.equal(finding.code, 'diverged');
    assert.match(finding.message, /tools\.wasm: offline/);
    assert.ok(loss < 10);
  });

  for (const backend of cases(['webgl2'], 'webgl1', 'webgpu')) {
    for (const name of Object.keys(scenarios)) {
      test(`${backend}: ${name}`, () =>
        page.evaluate(
          async (key, options) => (await import('/tests/engine/diagnostics/scenarios.mjs')).scenarios[key](options),
          name,
          { backend },
        ));
    }
  }
});
