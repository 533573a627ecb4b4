// Checks every layer from its line of cases.jsonl: with padding, through a file, in ONNX Runtime and on each back end.
// tests/core/model/cases_test.cpp checks the same lines' shapes and gradients, and that no layer lacks one.
//
// A line has the shapes `in` of the layer's inputs, the `layer`, and the shape `out`. It says `"padded": false` if the
// layer must refuse lengths there. Sequences are cut by up to 3 steps.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';

import * as ort from 'onnxruntime-web';

import { exportOnnx, loadModel } from '../../../dist/index.js';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { FULL } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { assertAsAlone } from './alone.mjs';
import { expectClose, lengthsOf, mapValues, runCase, seeded, shaken, specOf, tensorOf, valuesOf } from './support.mjs';

ort.env.wasm.numThreads = 1;

const TEXT = readFileSync(new URL('cases.jsonl', import.meta.url), 'utf8');
const CASES = TEXT.trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const titleOf = (line) => `${line.layer.type} of ${JSON.stringify(line.in)}`;

for (const line of CASES) {
  test(`${titleOf(line)}: padded, saved and exported`, async () => {
    const random = seeded(1);
    const spec = specOf(line);
    const model = await shaken(spec, random);
    const x = mapValues(spec.inputs, (shape) => tensorOf([3, ...shape], valuesOf(line, random)));
    const expected = await model.predict(x);
    assert.deepEqual(expected.shape, [3, ...line.out]);

    const loaded = await loadModel(await model.save(), { backend: 'wasm', threads: 1 });
    assert.deepEqual(await loaded.predict(x), expected);

    const session = await ort.InferenceSession.create(await exportOnnx(model));
    const Values = line.layer.vocabulary ? Int32Array : Float32Array;
    const { output } = await session.run(mapValues(x, ({ shape, data }) => new ort.Tensor(Values.from(data), shape)));
    expectClose(output.data, expected.data, 'ONNX Runtime');

    if (line.padded === false) {
      const lengths = { x0: [1, 2, 3] };
      await assert.rejects(model.predict(x, { lengths }), { code: 'invalidData', message: /^lengths: layer \d.*; / });
    } else {
      const shortest = mapValues(lengthsOf(line), (lengths) => [Math.min(...lengths)]);
      assert.ok(await assertAsAlone(spec, shortest, random, valuesOf(line, random)));
    }
    await Promise.all([model.dispose(), loaded.dispose(), session.release()]);
  });
}

describe('Chromium', () => {
  let server, browser, page;
  before(async () => {
    server = await serve();
    browser = await launchChromium();
    page = await openPage(browser, server.url);
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  const backends = ['webgl2', 'webgl1', 'webgpu'];
  for (const [i, line] of CASES.entries()) {
    // A quick run gives each line one back end.
    for (const backend of FULL ? backends : [backends[i % 3]]) {
      test(`${titleOf(line)} on ${backend}`, async () => {
        const inPage = async (given) => (await import('/tests/api/layers/support.mjs')).runCase(...given);
        const [actual, expected] = await Promise.all([page.evaluate(inPage, [line, backend]), runCase(line, 'wasm')]);
        for (const name of Object.keys(expected)) expectClose(actual[name], expected[name], name);
        assert.deepEqual(page.errors.splice(0), []);
      });
    }
  }
});
