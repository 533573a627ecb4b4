// Seeded random graphs with awkward sizes must agree with the plain evaluator on every back end.
// SEEDS=7 or SEEDS=1-500 picks the graphs; one seed also prints its shaders. BACKEND=node, wasm, webgl2 or webgl1 picks
// where they run, and DRIVER=swiftshader changes Chromium's driver.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, test } from 'node:test';

import { chromiumBed, importSource } from './harness.mjs';
import { checkSeeds } from './random-case.mjs';

const { SEEDS, BACKEND, DRIVER } = process.env;
const LISTED_FAILURES = 2;
const NARROW = { maxOutputs: 1, maxInputs: 8, maxTextureSize: 512 };

const chromium = chromiumBed({ driver: DRIVER });
after(() => chromium.close());

function request(backend, defaultSeeds, limits = {}) {
  const [first, last = first] = (SEEDS ?? defaultSeeds).split('-').map(Number);
  const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  assert.ok(seeds.length > 0, `SEEDS must look like 7 or 1-500, not ${SEEDS}`);
  return { backend, limits, seeds, withSources: seeds.length === 1 };
}

function assertNone(failures) {
  if (failures.length === 0) return;
  const reports = failures.map(({ seed, problems, listing }, index) =>
    index < LISTED_FAILURES ? `seed ${seed}: ${problems.join('\n')}\n${listing}\n` : `seed ${seed}: ${problems[0]}`,
  );
  assert.fail(`${failures.length} graphs disagree with the evaluator\n${reports.join('\n')}`);
}

async function inNode(options) {
  const tools = {
    ...(await importSource('src/backends/open.ts')),
    ...(await importSource('src/core/module.ts')),
    testingModule: await WebAssembly.compile(await readFile(new URL('../../build/testing.wasm', import.meta.url))),
  };
  return checkSeeds(tools, options);
}

async function inPage(options) {
  const tools = {
    ...(await import('/src/backends/open.ts')),
    ...(await import('/src/core/module.ts')),
    testingModule: await WebAssembly.compileStreaming(fetch('/build/testing.wasm')),
  };
  return (await import('/tests/backends/random-case.mjs')).checkSeeds(tools, options);
}

const inChromium = (options) => chromium.withPage((page) => page.evaluate(inPage, options));

const RUNS = [
  ['node', 'wasm in Node', () => inNode(request('wasm', '1-300'))],
  ['wasm', 'wasm in Chromium', () => inChromium(request('wasm', '301-340'))],
  ['webgl2', 'WebGL 2', () => inChromium(request('webgl2', '1-40'))],
  ['webgl2', 'WebGL 2 with one target and small textures', () => inChromium(request('webgl2', '41-80', NARROW))],
  ['webgl1', 'WebGL 1', () => inChromium(request('webgl1', '81-120'))],
  ['webgl1', 'WebGL 1 with one target and small textures', () => inChromium(request('webgl1', '121-160', NARROW))],
];

const chosen = RUNS.filter(([backend]) => !BACKEND || backend === BACKEND);
assert.ok(chosen.length > 0, `BACKEND must be node, wasm, webgl2 or webgl1, not ${BACKEND}`);
for (const [, name, run] of chosen) {
  test(`random graphs agree with the evaluator on ${name}`, async () => assertNone(await run()));
}
