// Seeded graphs of every primitive, with their gradients: ONNX Runtime must give what the plain evaluator gives.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { FULL } from '../../support/extent.mjs';
import { loadInternals } from '../../support/internals.mjs';
import { openOnnx } from './support.mjs';

/** From this seed on the graphs have scans: see tests/core/support/random_graph.h. */
const FIRST_SCAN_SEED = 100_000;
const COUNT = FULL ? 1000 : 20;

test('random graphs of primitives agree with the evaluator', async () => {
  const { CoreModule } = await loadInternals(['base/core/module']);
  const bytes = readFileSync(new URL('../../../build/onnx.wasm', import.meta.url));
  const core = await CoreModule.instantiate(await WebAssembly.compile(bytes));
  let listings = '';
  for (const seed of Array.from({ length: COUNT }, (_, i) => [i, FIRST_SCAN_SEED + i]).flat()) {
    const { file, listing, inputs, expected } = core.call('randomFile', seed);
    const session = await openOnnx(file);
    const actual = await session.run(inputs);
    await session.close();
    for (const [name, { shape, data }] of Object.entries(expected)) {
      assert.deepEqual(actual[name].shape, shape);
      const wrong = data.findIndex(
        (value, i) => !(Math.abs(actual[name].data[i] - value) <= 1e-4 + 1e-3 * Math.abs(value)),
      );
      assert.equal(wrong, -1, `seed ${seed}: ${name} has ${actual[name].data[wrong]}, not ${data[wrong]}\n${listing}`);
    }
    listings += listing;
  }
  for (const op of ['unfold', 'fold', 'gather', 'scatterAdd', 'argmax', 'pad', 'scanCarry', 'scanOutput']) {
    assert.match(listings, new RegExp(`\\b${op}\\b`));
  }
});
