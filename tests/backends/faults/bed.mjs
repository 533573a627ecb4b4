// A page of Chromium, and its worker, on a device with faults.

import assert from 'node:assert/strict';
import { after } from 'node:test';

import { disguise } from '../../engine/selection/disguise.mjs';
import { chromiumBed } from '../harness.mjs';
import { inject } from './faults.mjs';

const chromium = chromiumBed();
after(() => chromium.close());

/**
 * Runs `work` in a page that has the library as `homegrad`. The page and its worker both have `faults`, and the worker
 * `workerFaults` too. With `costs`, the drivers pass for hardware, on the clock of disguise.mjs.
 */
export function onDevice({ faults = [], workerFaults = [], costs }, work, argument) {
  const prelude = (names) =>
    `${costs ? `(${disguise})(${JSON.stringify(costs)});` : ''}(${inject})(${JSON.stringify(names)});`;
  return chromium.withPage(async (page) => {
    await page.route('**/dist/worker.js', async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `${prelude([...faults, ...workerFaults])}\n${await response.text()}` });
    });
    await page.evaluate(prelude(faults));
    await page.evaluate(async () => void (globalThis.homegrad = await import('/dist/index.js')));
    const result = await page.evaluate(work, argument);
    assert.deepEqual(page.errors, []);
    return result;
  });
}
