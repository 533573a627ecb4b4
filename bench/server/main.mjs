// The benchmark on a server with no browser. pack.mjs bundles it, and the archive's `run` starts it.

import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, machine as processor, release } from 'node:os';

import { loadData } from '../data.mjs';
import { median, reasonOf } from '../timing.mjs';
import { supervise, failedRun } from '../remote/supervisor.mjs';
import { tabulate } from '../remote/table.mjs';
import { judge } from '../report.mjs';
import { BACKEND_TITLES, workloadOf } from '../workloads.mjs';
import { findDawnAdapter, launchOnDawn } from './dawn.mjs';
import { findEglDriver, replay, targetOf } from './egl.mjs';
import { carried, readCarried } from './files.mjs';
import { HELP, readOptions } from './options.mjs';
import { record } from './recorder.mjs';

/** @typedef {ReturnType<typeof readOptions>} Options */

const REPLAY = carried('../bin/replay');
const CHECKED_STEPS = 8;
/** A peer is stopped when one of its first rounds lasts this long. */
const LIMIT_MS = 120_000;

/** @param {Options} options */
async function surveyMachine({ backends, eglDevice }) {
  const missing = (/** @type {unknown} */ error) => ({ error: reasonOf(error) });
  const needsEgl = backends.some((backend) => backend !== 'webgpu');
  return {
    cpu: cpus()[0]?.model ?? 'unknown',
    cores: availableParallelism(),
    system: `Linux ${release()} ${processor()}, Node.js ${process.versions.node}`,
    webgpu: backends.includes('webgpu') ? await findDawnAdapter().catch(missing) : undefined,
    egl: needsEgl ? await findEglDriver(REPLAY, eglDevice).catch(missing) : undefined,
    /** @type {Record<string, string>} */
    versions: JSON.parse(readFileSync(carried('versions.json'), 'utf8')),
  };
}

/** @typedef {Awaited<ReturnType<typeof surveyMachine>>} Machine */

/** @param {Machine} machine */
function describeMachine({ cpu, cores, system, webgpu, egl, versions }) {
  /** @param {string} name @param {boolean} software */
  const driver = (name, software) =>
    `${name}\n         ${software ? 'This driver is software: its figures say nothing about a real GPU.' : 'This driver is hardware.'}`;
  const lines = [`CPU      ${cpu}, ${cores} cores`, `System   ${system}`];
  if (webgpu) lines.push(`WebGPU   ${'error' in webgpu ? webgpu.error : driver(webgpu.name, webgpu.software)}`);
  if (egl && 'error' in egl) lines.push(`EGL      ${egl.error}`);
  else if (egl) lines.push(`EGL      ${driver(`device ${egl.device}: ${egl.renderer}, ${egl.version}`, egl.software)}`);
  const libraries = Object.entries(versions).map((library) => library.join(' '));
  return [...lines, `Versions ${libraries.join(', ')}`].join('\n');
}

/** @param {string} model @param {'webgl1' | 'webgl2'} backend @param {import('./egl.mjs').EglDriver} driver @param {Options} options */
async function replayRun(model, backend, driver, { length }) {
  const workload = workloadOf(model);
  const data = await loadData(workload, readCarried);
  const recording = await record(targetOf(driver, backend), workload, data, CHECKED_STEPS);
  const { losses, rounds } = await replay(REPLAY, driver, recording, length);
  const timing = { name: 'homegrad', msPerStep: median(rounds), rounds, firstLosses: losses };
  return judge(model, backend, { timings: [timing], withdrawn: [] }, { target: undefined });
}

/** @param {string} model @param {string} backend @param {Machine} machine @param {Options} options @returns {Promise<import('../remote/table.mjs').Row>} */
async function measureRun(model, backend, { webgpu, egl }, options) {
  const fail = (/** @type {unknown} */ error) => failedRun(model, backend, error);
  if (backend === 'webgl1' || backend === 'webgl2') {
    const run = !egl || 'error' in egl ? fail(egl?.error) : await replayRun(model, backend, egl, options).catch(fail);
    return { ...run, native: true };
  }
  if (!webgpu || 'error' in webgpu) return fail(webgpu?.error);
  const { peers, length } = options;
  const budgetMs = 2 * length.rounds * length.roundMs;
  return supervise(model, backend, { launch: launchOnDawn, peers, length: { ...length, budgetMs, limitMs: LIMIT_MS } });
}

async function main() {
  const options = readOptions(process.argv.slice(2));
  if (options.help) return console.log(HELP);
  // A file that cannot be written should not cost the whole benchmark.
  if (options.out) appendFileSync(options.out, '');
  const machine = await surveyMachine(options);
  if (!options.json) console.log(`${describeMachine(machine)}\n`);
  /** @type {import('../remote/table.mjs').Row[]} */
  const runs = [];
  const json = () => JSON.stringify({ version: 1, machine, length: options.length, heats: runs });
  for (const model of options.models) {
    for (const backend of options.backends) {
      console.error(`Timing ${workloadOf(model).title} on ${BACKEND_TITLES[backend]}`);
      runs.push(await measureRun(model, backend, machine, options));
      if (options.out) writeFileSync(options.out, `${json()}\n`);
    }
  }
  if (!options.json) console.log(`\n${tabulate(runs)}\n`);
  if (options.json || !options.out) console.log(json());
  if (runs.some(({ failure }) => failure !== undefined)) process.exitCode = 1;
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
