// Every back end must reproduce PyTorch's runs, which make.py wrote.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';

import { launchChromium, launchFirefox, openPage } from '../../support/browsers.mjs';
import { cases, everyNth, FULL } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { replay } from './replay.mjs';

const namesIn = (folder) =>
  readdirSync(new URL(folder, import.meta.url)).map((file) => `${folder}/${file.replace(/\.json$/, '')}`);
const [RUNS, GRAPH_RUNS] = [namesIn('runs'), namesIn('graph-runs')];
const readRun = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, import.meta.url), 'utf8'));

describe('Node', () => {
  for (const name of [...RUNS, ...GRAPH_RUNS]) {
    test(`${name} on wasm`, async () => {
      assert.deepEqual(await replay(readRun(name), 'wasm'), { backend: 'wasm', differences: [] });
    });
  }
});

function inBrowser(title, launch, namesFor, backends = ['wasm', 'webgl2', 'webgl1', 'webgpu']) {
  describe(title, () => {
    let server, browser, page;
    before(async () => {
      server = await serve();
      browser = await launch();
      page = await openPage(browser, server.url);
    });
    after(() => Promise.all([browser?.close(), server?.close()]));

    for (const backend of backends) {
      for (const name of namesFor(backend)) {
        test(`${name} on ${backend}`, async () => {
          const inPage = async (parameters) =>
            (await import('/tests/engine/reference/replay.mjs')).replay(...parameters);
          assert.deepEqual(await page.evaluate(inPage, [readRun(name), backend]), { backend, differences: [] });
          assert.deepEqual(page.errors.splice(0), []);
        });
      }
    }
  });
}

const SMOKE = ['runs/dense-momentum-clipped', 'runs/conv-strided-batch-norm', 'runs/gru-embedding'];

const [FIRST, ...REST] = SMOKE;

inBrowser('Chromium on llvmpipe', launchChromium, (backend) => [
  // The largest run takes seconds on a GPU that the CPU serves.
  ...everyNth(backend === 'webgpu' ? 12 : 4, RUNS).filter(
    (name) => FULL || backend === 'wasm' || !/winograd/.test(name),
  ),
  ...GRAPH_RUNS.filter((name) => FULL || /\/(two|shared|ragged-att)/.test(name)),
]);
if (FULL)
  inBrowser(
    'Chromium on SwiftShader',
    () => launchChromium({ driver: 'swiftshader' }),
    () => SMOKE,
    ['webgl2', 'webgl1'],
  );
inBrowser('Firefox', launchFirefox, () => cases([FIRST], ...REST));
