// Every back end must reproduce PyTorch's runs, which make.py wrote.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';

import { launchChromium, launchFirefox, openPage } from '../../support/browsers.mjs';
import { cases, everyNth, FULL } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { replay } from './replay.mjs';

const folder = new URL('./runs/', import.meta.url);
const RUNS = readdirSync(folder).map((file) => file.replace(/\.json$/, ''));
const readRun = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, folder), 'utf8'));

describe('Node', () => {
  for (const name of RUNS) {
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

const SMOKE = ['dense-momentum-clipped', 'conv-strided-batch-norm', 'gru-embedding'];

const [FIRST, ...REST] = SMOKE;

inBrowser('Chromium on llvmpipe', launchChromium, (backend) => everyNth(backend === 'webgpu' ? 12 : 4, RUNS));
if (FULL)
  inBrowser(
    'Chromium on SwiftShader',
    () => launchChromium({ driver: 'swiftshader' }),
    () => SMOKE,
    ['webgl2', 'webgl1'],
  );
inBrowser('Firefox', launchFirefox, () => cases([FIRST], ...REST));
