// The suite's core in WebKitGTK: PyTorch's runs, the scenarios, and random graphs, on each back end that it has.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';

import { scenarios } from '../api/model/scenarios.mjs';
import { serve } from '../support/server.mjs';
import { launchWebKit } from '../support/webkit.mjs';

const BACKENDS = ['wasm', 'webgl2', 'webgl1'];
const RUNS = new URL('../engine/reference/runs/', import.meta.url);
const SEEDS = Array.from({ length: 30 }, (_, index) => index + 1);

let server, webkit;
before(async () => {
  [server, webkit] = await Promise.all([serve(), launchWebKit()]);
  await webkit.goto(server.url);
});
after(() => Promise.all([webkit?.close(), server?.close()]));

test('inspectDevice finds the back ends that docs/devices.md lists', async (t) => {
  const { backends } = await webkit.evaluate(async () => (await import('/dist/index.js')).inspectDevice());
  t.diagnostic(`WebKitGTK ${webkit.version}: ${JSON.stringify(backends)}`);
  const usable = backends.filter(({ usable }) => usable).map(({ backend }) => backend);
  assert.deepEqual(usable.toSorted(), BACKENDS.toSorted());
  assert.deepEqual(
    backends.filter(({ inWorker }) => inWorker).map(({ backend }) => backend),
    ['wasm'],
  );
});

test('on an isolated page wasm has one thread and says why, or more once shared memory is switched on', async (t) => {
  const isolated = await serve({ isolated: true });
  t.after(() => isolated.close());
  const train = async () =>
    (await import('/tests/backends/threads/problem.mjs')).train(await import('/dist/index.js'), { threads: 2 });
  const runs = [];
  for (const variables of [{}, { JSC_useSharedArrayBuffer: '1' }]) {
    const browser = await launchWebKit(variables);
    try {
      await browser.goto(isolated.url);
      runs.push(await browser.evaluate(train));
    } finally {
      await browser.close();
    }
  }
  assert.match(runs[0].device, /1 thread \(this browser has no SharedArrayBuffer\)/);
  assert.match(runs[1].device, /2 threads/);
  assert.equal(runs[1].digest, runs[0].digest);
});

async function checkRandomGraphs(options) {
  const tools = {
    ...(await import('/src/backends/open.ts')),
    ...(await import('/src/base/core/module.ts')),
    testingModule: await WebAssembly.compileStreaming(fetch('/build/testing.wasm')),
  };
  return (await import('/tests/backends/random-case.mjs')).checkSeeds(tools, options);
}

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('random graphs agree with the evaluator', async () => {
      assert.deepEqual(await webkit.evaluate(checkRandomGraphs, { backend, limits: {}, seeds: SEEDS }), []);
    });

    for (const name of Object.keys(scenarios)) {
      const inPage = async ([name, options]) =>
        (await import('/tests/api/model/scenarios.mjs')).scenarios[name](options);
      test(name, () => webkit.evaluate(inPage, [name, { backend }]));
    }

    for (const file of readdirSync(RUNS)) {
      test(`PyTorch's ${file.replace(/\.json$/, '')}`, async () => {
        const run = JSON.parse(readFileSync(new URL(file, RUNS), 'utf8'));
        const inPage = async (parameters) => (await import('/tests/engine/reference/replay.mjs')).replay(...parameters);
        assert.deepEqual(await webkit.evaluate(inPage, [run, backend]), { backend, differences: [] });
      });
    }
  });
}
