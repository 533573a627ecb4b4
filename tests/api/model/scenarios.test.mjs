// Runs the scenarios in Node, and in Chromium on each back end.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { cases, everyNth } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { graphScenarios } from './graph-scenarios.mjs';
import { scenarios } from './scenarios.mjs';

const LIMIT = { timeout: 120_000 };

describe('Node', () => {
  for (const [name, scenario] of Object.entries({ ...scenarios, ...graphScenarios }))
    test(name, LIMIT, () => scenario({ backend: 'wasm' }));
});

describe('Chromium', () => {
  let server, browser, page;
  before(async () => {
    server = await serve();
    browser = await launchChromium();
    page = await openPage(browser, server.url);
    // As in a hidden tab, no frame ever comes.
    await page.evaluate('requestAnimationFrame = () => 0; undefined');
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  const inPage = async ([name, options]) => {
    const { scenarios } = await import('/tests/api/model/scenarios.mjs');
    const { graphScenarios } = await import('/tests/api/model/graph-scenarios.mjs');
    return { ...scenarios, ...graphScenarios }[name](options);
  };
  for (const options of [
    { backend: 'wasm' },
    { backend: 'webgl2' },
    { backend: 'webgpu' },
    { backend: 'webgl1', worker: false },
  ]) {
    const [first, ...others] = Object.keys(graphScenarios);
    const graphNames = { wasm: [first, ...others], webgl2: cases([first], ...others) }[options.backend];
    const stride = { wasm: 1, webgl2: 2, webgl1: 5, webgpu: 99 }[options.backend];
    for (const name of [...everyNth(stride, Object.keys(scenarios)), ...(graphNames ?? cases([], first, ...others))]) {
      test(`${options.backend} ${name}`, LIMIT, async () => {
        await page.evaluate(inPage, [name, options]);
        assert.deepEqual(page.errors.splice(0), []);
      });
    }
  }
});
