// With ten times the rows, memory grows by the data alone.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel } from '../../../dist/index.js';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { serve } from '../../support/server.mjs';
import { COLUMNS, dataOf, FIT, spec, watchMemories } from './rows.mjs';

const ROWS = 2000;
/** A label on the device, and a place in the core's lists of rows. */
const BOOKKEEPING_BYTES = 48;

function assertGrowsByData(few, many, Type) {
  const extra = (many - few) / (9 * ROWS) - COLUMNS * Type.BYTES_PER_ELEMENT;
  assert.ok(extra >= 0 && extra <= BOOKKEEPING_BYTES, `a row takes ${extra} bytes beyond its own`);
}

for (const Type of [Uint8Array, Float32Array]) {
  test(`rows in a ${Type.name} are held once, however often they are fitted`, async () => {
    const sizes = [];
    for (const rows of [ROWS, 10 * ROWS]) {
      watchMemories();
      const [model, data] = [await createModel(spec, { backend: 'wasm', tune: false }), dataOf(rows, Type)];
      for (let fits = 0; fits < 2; fits++) await model.fit(data, FIT);
      assert.equal(data.x.data.length, rows * COLUMNS);
      sizes.push(globalThis.wasmBytes());
      await model.dispose();
    }
    assertGrowsByData(...sizes, Type);
  });
}

test("the worker frees its copy of the data during a fit and after any call, and leaves the page's", async (t) => {
  const [browser, server] = await Promise.all([launchChromium(), serve()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await openPage(browser, server.url);
  await page.evaluate(async () => {
    globalThis.rows = await import('/tests/package/footprint/rows.mjs');
    globalThis.homegrad = await import('/dist/index.js');
    await globalThis.homegrad.createModel(globalThis.rows.spec, { backend: 'wasm' });
  });
  const [worker] = page.workers();
  await worker.evaluate(() => {
    globalThis.arrays = [];
    addEventListener('message', ({ data }) => {
      const x = data.arguments?.[0]?.x;
      if (x) globalThis.arrays.push(x.data);
    });
  });
  const copied = () => worker.evaluate(() => globalThis.arrays.splice(0).map(({ byteLength }) => byteLength));

  for (const backend of ['wasm', 'auto']) {
    const sizes = [];
    for (const count of [ROWS, 10 * ROWS]) {
      await worker.evaluate(watchMemories);
      await page.evaluate(
        async ([count, backend]) => {
          const { homegrad, rows } = globalThis;
          const model = (globalThis.model = await homegrad.createModel(rows.spec, { backend, tune: false }));
          globalThis.data = rows.dataOf(count, Uint8Array);
          await new Promise((resolve) => {
            const onEpoch = ({ epoch }) => epoch === 2 && resolve(model.pause());
            model.fit(globalThis.data, { ...rows.FIT, epochs: 100_000, onEpoch }).catch(() => undefined);
          });
        },
        [count, backend],
      );
      assert.deepEqual(await copied(), [0], `${backend} keeps a copy during the fit`);
      sizes.push(await worker.evaluate(() => globalThis.wasmBytes()));
      await page.evaluate(() => globalThis.model.evaluate(globalThis.data));
      assert.deepEqual(await copied(), [0]);
      assert.equal(await page.evaluate(() => globalThis.data.x.data.length), count * COLUMNS);
      await page.evaluate(() => globalThis.model.dispose());
    }
    if (backend === 'wasm') assertGrowsByData(...sizes, Uint8Array);
  }
});
