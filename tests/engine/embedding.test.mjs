// The gradient of a large table is summed by row, in a fixed order, on every back end.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { launchChromium, openPage } from '../support/browsers.mjs';
import { cases } from '../support/extent.mjs';
import { serve } from '../support/server.mjs';
import { checkGradient } from './embedding.mjs';

const SIZES = [
  { vocabulary: 20011, units: 6, rows: 31, tokens: 149, skew: 12 },
  { vocabulary: 70000, units: 1, rows: 5, tokens: 67, skew: 1 },
  { vocabulary: 30000, units: 64, rows: 32, tokens: 120, skew: 3 },
  { vocabulary: 300000, units: 3, rows: 100, tokens: 1, skew: 30 },
  { vocabulary: 9, units: 5, rows: 3, tokens: 4, skew: 1 },
];

function expectRight({ error, repeats }) {
  assert.ok(error < 1e-4, `a gradient is off by ${error} of its size`);
  assert.ok(repeats);
}

let server, browser, page;
before(async () => {
  server = await serve();
  browser = await launchChromium();
  page = await openPage(browser, server.url);
});
after(() => Promise.all([browser?.close(), server?.close()]));

for (const size of SIZES) {
  test(`${size.vocabulary} rows on wasm`, async () => expectRight(await checkGradient(size, { backend: 'wasm' })));
}

for (const backend of ['webgl2', 'webgl1', 'webgpu']) {
  for (const size of cases([SIZES[0]], ...SIZES.slice(1))) {
    test(`${size.vocabulary} rows on ${backend}`, async () => {
      const inPage = async (given) => (await import('/tests/engine/embedding.mjs')).checkGradient(...given);
      expectRight(await page.evaluate(inPage, [size, { backend }]));
    });
  }
}
