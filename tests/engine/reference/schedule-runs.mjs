// Declares the tests that hold reference runs to PyTorch, and to one another's bits, under every schedule.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { serve } from '../../support/server.mjs';
import { replaySchedules } from './schedules.mjs';

const folder = new URL('./runs/', import.meta.url);
const readRun = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, folder), 'utf8'));

export const RUNS = readdirSync(folder).map((file) => file.replace(/\.json$/, ''));

/** Runs with products that are large enough to have several schedules on every back end. */
const VARIED = ['conv-strided-batch-norm'];

function declare(names, backend, replay) {
  for (const name of names) {
    test(`${name} under every schedule on ${backend}`, async (t) => {
      const { programs, ...outcome } = await replay(readRun(name), backend);
      t.diagnostic(`${programs} programs`);
      assert.deepEqual(outcome, { backend, differences: [] });
      if (VARIED.includes(name)) assert.ok(programs >= 2, 'the schedules all gave the same source');
    });
  }
}

export function testSchedules(onWasm, onGpus) {
  describe('Node', () => declare(onWasm, 'wasm', replaySchedules));
  describe('Chromium', () => {
    let server, browser, page;
    before(async () => {
      server = await serve();
      browser = await launchChromium();
      page = await openPage(browser, server.url);
    });
    after(() => Promise.all([browser?.close(), server?.close()]));

    const inPage = async (parameters) =>
      (await import('/tests/engine/reference/schedules.mjs')).replaySchedules(...parameters);
    for (const backend of ['webgl2', 'webgl1', 'webgpu']) {
      declare(onGpus, backend, async (...parameters) => {
        const outcome = await page.evaluate(inPage, parameters);
        assert.deepEqual(page.errors.splice(0), []);
        return outcome;
      });
    }
  });
}
