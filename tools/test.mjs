// Builds and runs the tests whose path contains a FILTER, or all of them:
//   node tools/test.mjs [--verify] [--build-only | --no-build] [FILTER...]

import { readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { buildPreset, configure, testPreset } from './build/cmake.mjs';
import { allTargets, build } from './build/targets.mjs';
import { findFiles } from './files.mjs';
import { main, run, ToolError } from './process.mjs';
import { installPackages } from './setup/apt.mjs';
import { installBrowsers } from './setup/browsers.mjs';
import { installEglHeaders } from './setup/egl.mjs';
import { installNpmPackages } from './setup/packages.mjs';
import { FLOWER_PACKAGES, installPythonPackages } from './setup/python.mjs';
import { thisSystem } from './setup/system.mjs';

/**
 * Installs what the test files need, before two of them can try to at once.
 * @param {string[]} scripts
 * @param {boolean} [full]
 */
async function installFor(scripts, full) {
  await installBrowsers(['chromium', 'firefox']);
  // The coordinator's tests make their certificates with it.
  await installPackages(thisSystem, ['openssl']);
  // Where this fails, the test that needs the data says where to get it.
  if (full) await installPackages(thisSystem, ['dataset-fashion-mnist']);
  if (scripts.some((file) => file.includes('flower'))) await installPythonPackages(FLOWER_PACKAGES);
  if (scripts.some((file) => file.includes('bench/portable'))) {
    await Promise.all([installNpmPackages('bench'), installEglHeaders()]);
  }
}

/**
 * Tells whether the test files pass.
 * @param {string[]} scripts
 * @param {boolean} [full]
 */
function runScripts(scripts, full) {
  // What the tuner remembers stays out of the home folder, and out of the next run.
  const cache = resolve('build/test-cache');
  rmSync(cache, { recursive: true, force: true });
  const env = { ...process.env, HOMEGRAD_CACHE_DIR: cache, HOMEGRAD_TESTS: full ? 'full' : 'short' };
  // A short file keeps about one core busy. A full one takes every core, or gigabytes.
  const concurrency = full ? 1 : Math.min(2, availableParallelism());
  const flags = ['--import=./tests/support/own-state.mjs', `--test-concurrency=${concurrency}`, '--test-reporter=spec'];
  // Node 20 can hang when its event loop empties while an optimiser's thread waits for a garbage collection.
  flags.push('--no-concurrent-recompilation');
  return run([process.execPath, '--test', ...flags, ...scripts], { env });
}

/** The program that tests/CMakeLists.txt makes of a C++ test file. @param {string} file */
const targetOf = (file) => file.slice('tests/'.length, -'.cpp'.length).replace(/\W/g, '_');

/**
 * Installs and builds what the test files need. The downloads go on beside the compiler.
 * @param {string[]} native
 * @param {string[]} scripts
 * @param {boolean} [full]
 */
async function prepare(native, scripts, full) {
  // apt does one thing at a time, so the compiler comes first.
  if (native.length > 0) await configure('native');
  const compiled = native.length > 0 && buildPreset('native', native.map(targetOf));
  if (scripts.length === 0) return void (await compiled);
  const built = Promise.all([compiled, installNpmPackages()]).then(() => build(allTargets()));
  await Promise.all([built, installFor(scripts, full)]);
}

await main(async () => {
  const flag = /** @type {const} */ ({ type: 'boolean' });
  const { values, positionals: filters } = parseArgs({
    options: { verify: flag, 'build-only': flag, 'no-build': flag },
    allowPositionals: true,
  });
  const quick = findFiles('tests', /(_test\.cpp|\.test\.mjs)$/);
  const hasLongForm = (/** @type {string} */ file) => readFileSync(file, 'utf8').includes('support/extent.mjs');
  const all = values.verify ? [...findFiles('tests', /\.verify\.mjs$/), ...quick.filter(hasLongForm)] : quick;
  const files = all.filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)));
  if (files.length === 0) throw new ToolError(`No test file has ${filters.join(' or ')} in its path.`);
  const native = files.filter((file) => file.endsWith('.cpp'));
  const scripts = files.filter((file) => file.endsWith('.mjs'));

  if (!values['no-build']) await prepare(native, scripts, values.verify);
  if (values['build-only']) return;
  const failed = native.length === 0 || (await testPreset('native', native)) ? [] : ['C++'];
  if (scripts.length > 0 && !(await runScripts(scripts, values.verify))) failed.push('JavaScript');
  if (failed.length > 0) throw new ToolError(`The ${failed.join(' and ')} tests failed.`);
});
