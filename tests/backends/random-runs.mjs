// Runs ranges of random graphs on each test bed, as tests. SEEDS=7 or SEEDS=1-500 replaces the ranges, and one seed also
// prints its shaders. BACKEND and HOST pick among the runs, and DRIVER=swiftshader changes Chromium's WebGL driver.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, test } from 'node:test';

import { prepareDawn } from '../support/dawn.mjs';
import { chromiumBed, firefoxBed, importSource } from './harness.mjs';
import { checkSeeds } from './random-case.mjs';

const { SEEDS, BACKEND, HOST, DRIVER } = process.env;
const LISTED_FAILURES = 2;

/** The least that each API promises, and for WebGPU fewer bindings than that, which makes kernels split. */
const NARROW = {
  webgl1: { maxOutputs: 1, maxInputs: 8, maxTextureSize: 512 },
  webgl2: { maxOutputs: 1, maxInputs: 8, maxTextureSize: 512 },
  webgpu: { maxOutputs: 2, maxInputs: 5 },
};

/** A cache so small that every graph is packed, cut into blocks and partly recomputed. */
const BLOCKS = { cacheBytes: 96 };

/** Buffers and draws so small that many tensors lie in shards, and many calls are sliced. */
const TINY = { tightens: 'maxTextureSize', maxTextureSize: 8, maxInputs: 16, maxWork: 50_000 };
const SHARDS = {
  webgl1: TINY,
  webgl2: TINY,
  webgpu: { tightens: 'maxBufferBytes', maxBufferBytes: 1024, maxWork: 50_000 },
};

function seedsOf(range) {
  const [first, last = first] = range.split('-').map(Number);
  const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  assert.ok(seeds.length > 0, `SEEDS must look like 7 or 1-500, not ${range}`);
  return seeds;
}

function assertNone(failures) {
  if (failures.length === 0) return;
  const reports = failures.map(({ seed, problems, listing }, index) =>
    index < LISTED_FAILURES ? `seed ${seed}: ${problems.join('\n')}\n${listing}\n` : `seed ${seed}: ${problems[0]}`,
  );
  assert.fail(`${failures.length} graphs disagree with the evaluator\n${reports.join('\n')}`);
}

async function inNode(options) {
  if (options.backend === 'webgpu') prepareDawn();
  const tools = {
    ...(await importSource('src/backends/open.ts')),
    ...(await importSource('src/base/core/module.ts')),
    testingModule: await WebAssembly.compile(await readFile(new URL('../../build/testing.wasm', import.meta.url))),
  };
  return checkSeeds(tools, options);
}

async function inPage(options) {
  const tools = {
    ...(await import('/src/backends/open.ts')),
    ...(await import('/src/base/core/module.ts')),
    testingModule: await WebAssembly.compileStreaming(fetch('/build/testing.wasm')),
  };
  return (await import('/tests/backends/random-case.mjs')).checkSeeds(tools, options);
}

/**
 * Each run is `[backend, host, seeds, variant]`. The variant 'narrow' has the least limits, 'shards' tiny buffers, 'hardware' the kernels
 * that a real GPU would get, 'blocks' a tiny cache, and 'threads' that cache and two threads.
 */
export function testRandomGraphs(runs) {
  const beds = { chromium: chromiumBed({ driver: DRIVER }), firefox: firefoxBed() };
  after(() => Promise.all(Object.values(beds).map((bed) => bed.close())));
  const chosen = runs.filter(([backend, host]) => (BACKEND ?? backend) === backend && (HOST ?? host) === host);
  assert.ok(chosen.length > 0, `no run has BACKEND=${BACKEND ?? ''} and HOST=${HOST ?? ''}`);
  for (const [backend, host, range, variant] of chosen) {
    test(`random graphs agree with the evaluator on ${backend} in ${host}${variant ? `, ${variant}` : ''}`, async () => {
      const seeds = seedsOf(SEEDS ?? range);
      const limits =
        {
          narrow: NARROW[backend],
          shards: SHARDS[backend],
          hardware: { software: false },
          blocks: BLOCKS,
          threads: { ...BLOCKS, threads: 2 },
        }[variant] ?? {};
      const options = { backend, limits, seeds, withSources: seeds.length === 1 };
      assertNone(await (beds[host]?.withPage((page) => page.evaluate(inPage, options)) ?? inNode(options)));
    });
  }
}
