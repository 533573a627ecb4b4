// A cold page's way from `import` to the first finished MLP step: how long it takes, and what it downloads.

import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import * as esbuild from 'esbuild';

import { root } from '../../tools/files.mjs';
import { BUNDLING } from '../harness.mjs';
import { median } from '../timing.mjs';
import { compare, judge } from '../report.mjs';
import { BACKENDS, workloadOf } from '../workloads.mjs';
import { casesOf } from './suite.mjs';

/**
 * @typedef {import('../workloads.mjs').Workload} Workload
 * @typedef {(backend: string, workload: Workload, pixels: Uint8Array, labels: Int32Array) => Promise<number>} FirstStep
 *   Gives the loss.
 */

const FRAMEWORKS = ['homegrad', 'tfjs'];
/** How many times sooner than TensorFlow.js. @param {string} backend */
const targetOf = (backend) => (backend === 'wasm' ? 1.5 : 2);
const DOWNLOAD_KB = 300;
/** Each draws its own weights, so a first loss over ten classes is only known to be somewhat above ln 10. */
const [LEAST_LOSS, MOST_LOSS] = [2, 4];

/** @type {Record<string, string>} */
const TFJS_BACKENDS = {
  wasm: `import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm'; setWasmPaths('/tfjs-wasm/');`,
  webgl2: `import '@tensorflow/tfjs-backend-webgl';`,
  webgl1: `import '@tensorflow/tfjs-backend-webgl';`,
  webgpu: `import '@tensorflow/tfjs-backend-webgpu';`,
};

/** Bundles a framework's first step, minified, and gives its path on the server. @param {string} name @param {string} backend */
async function bundle(name, backend) {
  const path = `/build/bench/startup/${name}-${backend}.js`;
  const contents = `export * from './${name}.mjs'; ${name === 'tfjs' ? TFJS_BACKENDS[backend] : ''}`;
  const stdin = { contents, resolveDir: join(root, 'bench/startup') };
  await esbuild.build({ ...BUNDLING, stdin, outfile: join(root, path), minify: true });
  return path;
}

/** Runs in the page. @param {{ path: string, backend: string, workload: Workload }} given */
async function timeFirstStep({ path, backend, workload }) {
  const pixels = new Uint8Array(workload.batchSize * 784).map(() => 256 * Math.random());
  const labels = new Int32Array(workload.batchSize).map((_, row) => row % 10);
  const began = performance.now();
  /** @type {{ firstStep: FirstStep }} */
  const { firstStep } = await import(path);
  const loss = await firstStep(backend, workload, pixels, labels);
  return { ms: performance.now() - began, loss };
}

/** @param {import('../harness.mjs').Harness} harness @param {string} path @param {import('./suite.mjs').Case} which */
async function coldStart(harness, path, { model, backend }) {
  const page = await harness.blankPage();
  const before = harness.server.requests.length;
  const { ms, loss } = await page.evaluate(timeFirstStep, { path, backend, workload: workloadOf(model) });
  await harness.clear();
  if (!(loss > LEAST_LOSS && loss < MOST_LOSS)) throw new Error(`${path} gave a first loss of ${loss}`);
  return { ms, fetched: new Set(harness.server.requests.slice(before)) };
}

/** @type {import('./suite.mjs').Suite} */
export const startup = {
  title: 'From import to the first finished step',
  cases: casesOf(['mlp'], BACKENDS),
  async measure({ harness, length }, which) {
    const lanes = [];
    for (const name of FRAMEWORKS) {
      const path = await bundle(name, which.backend);
      // This one is not timed: it starts the browser's GPU process and fills the system's file cache.
      await coldStart(harness, path, which);
      lanes.push({ name, path, rounds: /** @type {number[]} */ ([]) });
    }
    for (let i = 0; i < length.rounds; i++) {
      for (const { path, rounds } of i % 2 === 0 ? lanes : lanes.toReversed()) {
        rounds.push((await coldStart(harness, path, which)).ms);
      }
    }
    const timings = lanes.map(({ name, rounds }) => ({ name, rounds, msPerStep: median(rounds), firstLosses: [] }));
    return [judge(which.model, which.backend, { timings, withdrawn: [] }, { target: targetOf(which.backend) })];
  },
};

/** @type {import('./suite.mjs').Suite} */
export const download = {
  title: 'Download to train, gzipped',
  cases: casesOf(['mlp'], BACKENDS),
  async measure({ harness }, which) {
    const figures = [];
    for (const name of FRAMEWORKS) {
      const { fetched } = await coldStart(harness, await bundle(name, which.backend), which);
      let bytes = 0;
      for (const path of fetched) {
        bytes += gzipSync(await (await fetch(harness.server.url + path)).arrayBuffer(), { level: 9 }).length;
      }
      figures.push({ name, value: bytes / 1000 });
    }
    const result = compare({ ...which, unit: 'KB', figures });
    return [{ ...result, limit: DOWNLOAD_KB, met: figures[0].value <= DOWNLOAD_KB }];
  },
};
