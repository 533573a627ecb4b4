// Times homegrad beside its peers in one Chromium. `npm run bench -- --help` lists the filters.

import { readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

import * as esbuild from 'esbuild';

import { launchChromium } from '../tools/browsers.mjs';
import { mnistFolder } from '../tools/datasets.mjs';
import { serve } from '../tools/server.mjs';
import { root } from '../tools/files.mjs';
import { runHeat } from './heat.mjs';
import { describeHeat, describeMachine, judge } from './report.mjs';
import { BACKENDS, CONTESTANTS, WORKLOADS } from './workloads.mjs';

const PAGE_SCRIPT = '/build/bench/page.js';
const SOFTWARE = /llvmpipe|softpipe|swiftshader|software|basic render/i;
const HELP = `Usage: npm run bench -- [options]

  --backend A,B   of ${BACKENDS.join(', ')}
  --model A,B     of ${Object.keys(WORKLOADS).join(', ')}
  --only A,B      of ${Object.keys(CONTESTANTS).join(', ')}
  --rounds N      timed rounds for each contestant, whose median counts (default: 7)
  --round-ms N    about how long a round lasts (default: 1000)
  --json          print one JSON object

A contestant whose step outlasts a round is timed for three rounds at most.
The exit code is 1 if a target is missed, or if the contestants' losses do not fall alike.`;

function readOptions() {
  const text = /** @type {const} */ ({ type: 'string' });
  const { values } = parseArgs({
    options: {
      backend: text,
      model: text,
      only: text,
      rounds: { ...text, default: '7' },
      'round-ms': { ...text, default: '1000' },
      json: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  /** @param {'backend' | 'model' | 'only'} flag @param {string[]} known */
  const subset = (flag, known) => {
    const chosen = values[flag]?.split(',') ?? known;
    if (chosen.every((name) => known.includes(name))) return chosen;
    throw new Error(`--${flag} expects some of ${known.join(', ')} but got ${values[flag]}`);
  };
  /** @param {'rounds' | 'round-ms'} flag */
  const positive = (flag) => {
    if (/^[1-9]\d*$/.test(values[flag])) return Number(values[flag]);
    throw new Error(`--${flag} expects a positive whole number but got ${values[flag]}`);
  };
  return {
    ...values,
    backends: subset('backend', BACKENDS),
    models: subset('model', Object.keys(WORKLOADS)),
    contestants: subset('only', Object.keys(CONTESTANTS)),
    length: { rounds: positive('rounds'), roundMs: positive('round-ms') },
  };
}

/** Bundles the peers with the page. homegrad itself loads from dist/, as it ships. */
function bundlePage() {
  return esbuild.build({
    entryPoints: [join(root, 'bench/page.mjs')],
    outdir: join(root, 'build/bench'),
    bundle: true,
    splitting: true,
    format: 'esm',
    alias: { homegrad: '/dist/index.js' },
    external: ['/dist/index.js', 'fs', 'path', 'os', 'perf_hooks', 'worker_threads'],
    tsconfigRaw: {},
    logLevel: 'error',
  });
}

/** @typedef {{ browser: import('playwright-core').Browser, url: string }} Arena */

/** A page of its own, since the peers keep their back end in global state. @param {Arena} arena */
async function openScript({ browser, url }) {
  const page = await browser.newPage();
  await page.goto(url);
  const load = (/** @type {string} */ path) => /** @type {Promise<typeof import('./page.mjs')>} */ (import(path));
  const script = await page.evaluateHandle(load, PAGE_SCRIPT);
  return { page, script };
}

/** @param {Arena} arena @returns {Promise<import('./report.mjs').Machine>} */
async function surveyMachine(arena) {
  const { page, script } = await openScript(arena);
  const webglDriver = await script.evaluate((module) => module.webglDriver());
  const webgpuAdapter = await script.evaluate((module) => module.webgpuAdapter());
  await page.close();
  const versionOf = (/** @type {string} */ name) =>
    JSON.parse(readFileSync(join(root, 'bench/node_modules', name, 'package.json'), 'utf8')).version;
  return {
    cpu: cpus()[0]?.model ?? 'unknown',
    cores: availableParallelism(),
    browser: `Chromium ${arena.browser.version()}`,
    webglDriver,
    softwareDriver: SOFTWARE.test(webglDriver),
    webgpuAdapter,
    softwareAdapter: SOFTWARE.test(webgpuAdapter),
    peers: Object.fromEntries(
      Object.values(CONTESTANTS).flatMap((peer) => (peer.package ? [[peer.title, versionOf(peer.package)]] : [])),
    ),
  };
}

/** @param {Arena} arena @param {string} model @param {string} backend @param {ReturnType<typeof readOptions>} options */
async function timeHeat(arena, model, backend, { contestants, length }) {
  const runners = [];
  for (const name of contestants.filter((contestant) => CONTESTANTS[contestant]?.backends.includes(backend))) {
    const { page, script } = await openScript(arena);
    const entry = await script.evaluateHandle((module, [a, b, c]) => module.enter(a, b, c), [name, model, backend]);
    runners.push({ name, page, round: (/** @type {number} */ steps) => entry.evaluate((it, n) => it.round(n), steps) });
  }
  const heat = await runHeat(runners, { ...length, checkSteps: WORKLOADS[model]?.checkSteps ?? 1 });
  for (const { page } of runners) await page.close();
  return judge(model, backend, heat);
}

/** @param {Arena} arena @param {ReturnType<typeof readOptions>} options */
async function benchmark(arena, options) {
  const machine = await surveyMachine(arena);
  if (!options.json) console.log(describeMachine(machine));
  const heats = [];
  for (const model of options.models) {
    for (const backend of options.backends) {
      const heat = await timeHeat(arena, model, backend, options);
      if (!options.json) console.log(`\n${describeHeat(heat)}`);
      heats.push(heat);
    }
  }
  if (options.json) console.log(JSON.stringify({ machine, heats }));
  if (heats.some(({ met }) => met === false)) process.exitCode = 1;
}

async function main() {
  const options = readOptions();
  if (options.help) return console.log(HELP);
  await bundlePage();
  const tfjsWasm = join(root, 'bench/node_modules/@tensorflow/tfjs-backend-wasm/dist');
  // Without cross-origin isolation there is no shared memory, so no contestant's wasm can use a second thread.
  const server = await serve({ mounts: { '/mnist': mnistFolder(), '/tfjs-wasm': tfjsWasm } });
  try {
    const browser = await launchChromium({ driver: 'llvmpipe' });
    await benchmark({ browser, url: server.url }, options).finally(() => browser.close());
  } finally {
    await server.close();
  }
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
