// Builds and runs the tests whose path contains a FILTER, or all of them:
//   node tools/test.mjs [--verify] [--no-build] [FILTER...]

import { readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { buildPreset, testPreset } from './build/cmake.mjs';
import { allTargets, build } from './build/targets.mjs';
import { findFiles } from './files.mjs';
import { main, run, ToolError } from './process.mjs';
import { installPackages } from './setup/apt.mjs';
import { installBrowsers } from './setup/browsers.mjs';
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
  return run([process.execPath, '--test', ...flags, ...scripts], { env });
}

/** The program that tests/CMakeLists.txt makes of a C++ test file. @param {string} file */
const targetOf = (file) => file.slice('tests/'.length, -'.cpp'.length).replace(/\W/g, '_');

await main(async () => {
  const flag = /** @type {const} */ ({ type: 'boolean' });
  const { values, positionals: filters } = parseArgs({
    options: { verify: flag, 'no-build': flag },
    allowPositionals: true,
  });
  const quick = findFiles('tests', /(_test\.cpp|\.test\.mjs)$/);
  const hasLongForm = (/** @type {string} */ file) => readFileSync(file, 'utf8').includes('support/extent.mjs');
  const all = values.verify ? [...findFiles('tests', /\.verify\.mjs$/), ...quick.filter(hasLongForm)] : quick;
  const files = all.filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)));
  if (files.length === 0) throw new ToolError(`No test file has ${filters.join(' or ')} in its path.`);
  const native = files.filter((file) => file.endsWith('.cpp'));
  const scripts = files.filter((file) => file.endsWith('.mjs'));

  // Downloads go on beside the compiler, and the C++ tests beside the build of the package.
  await Promise.all([
    native.length > 0 && buildPreset('native', native.map(targetOf)),
    scripts.length > 0 && installFor(scripts, values.verify),
  ]);
  const nativeRun = native.length === 0 || testPreset('native', native);
  if (scripts.length > 0 && !values['no-build']) await build(allTargets());
  const failed = (await nativeRun) ? [] : ['C++'];
  if (scripts.length > 0 && !(await runScripts(scripts, values.verify))) failed.push('JavaScript');
  if (failed.length > 0) throw new ToolError(`The ${failed.join(' and ')} tests failed.`);
});
