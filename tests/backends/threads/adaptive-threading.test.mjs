// The choice between sharing and working alone, on made-up step times.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { root } from '../../../tools/files.mjs';
import { bundle } from '../../support/server.mjs';

const source = await bundle(`${root}/src/backends/wasm/adaptive-threading.ts`);
const { AdaptiveThreading } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

/** The part of the steps that are shared, when a shared one takes `sharedMs` and one alone takes 1. */
function sharedPart(threading, sharedMs, steps = 20_000) {
  let shared = 0;
  for (let step = 0; step < steps; step++) {
    shared += threading.shares;
    threading.note(threading.shares ? sharedMs : 1);
  }
  return shared / steps;
}

test('steps are shared while that pays, taken alone once the cores are busy, and shared again afterwards', () => {
  const threading = new AdaptiveThreading();
  assert.equal(sharedPart(threading, 1, 64), 1);
  assert.ok(sharedPart(threading, 0.6) > 0.99);
  assert.ok(sharedPart(threading, 1.5) < 0.15);
  assert.ok(sharedPart(threading, 1.5) < 0.02);
  assert.ok(sharedPart(threading, 0.6) > 0.96);
});
