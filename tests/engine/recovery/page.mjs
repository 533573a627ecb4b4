// A page whose GPU can be made to fail, with the library and a small problem as globals.

import { readFile } from 'node:fs/promises';
import assert from 'node:assert/strict';
import { after } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { serve } from '../../support/server.mjs';
import { installFaults } from './faults.mjs';

const read = async (file) => {
  const bytes = await readFile(file);
  return file.endsWith('worker.js') ? `(${installFaults})(); faults.at(400, faults.lose);\n${bytes}` : bytes;
};
const [server, browser] = await Promise.all([serve({ read }), launchChromium()]);
after(() => Promise.all([server.close(), browser.close()]));

async function install() {
  const [homegrad, problem] = await Promise.all([
    import('/dist/index.js'),
    import('/tests/engine/selection/problem.mjs'),
  ]);
  const create = (backend, options) =>
    homegrad.createModel(problem.SPEC, { backend, seed: 1, worker: false, tune: false, ...options });
  /** All that a caller sees of a fit. */
  const observe = async (model, data, options) => {
    const seen = { steps: [], epochs: [], events: [] };
    const { history, bestEpoch } = await model.fit(data, {
      ...problem.FIT,
      onProgress: ({ step }) => seen.steps.push(step),
      onEpoch: (metrics) => seen.epochs.push(metrics),
      onEvent: (event) => seen.events.push(event),
      ...options,
    });
    const outcome = { history, bestEpoch, epochs: seen.epochs, file: [...(await model.save())] };
    return { ...seen, outcome, backend: model.backend, reason: model.backendReason };
  };
  const failure = (call) => call.then(String, ({ code, message }) => ({ code, message }));
  Object.assign(globalThis, problem, { homegrad, create, observe, failure });
}

/** A worker's GPU is lost once, early in its first fit. */
export async function inPage(work, argument, faults) {
  const page = await openPage(browser, server.url);
  try {
    await page.evaluate(installFaults, faults);
    await page.evaluate(install);
    const result = await page.evaluate(work, argument);
    assert.deepEqual(page.errors, []);
    return result;
  } finally {
    await page.close();
  }
}
