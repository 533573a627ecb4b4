// Builds and runs the tests whose path contains a FILTER, or all of them:
//   node tools/test.mjs [--verify] [--keep-going] [--no-build] [FILTER...]

import { readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { buildNativeTests } from './build/cpp.mjs';
import { allTargets, build } from './build/targets.mjs';
import { findFiles } from './files.mjs';
import { main, run, ToolError } from './process.mjs';
import { installPackages } from './setup/apt.mjs';
import { installBrowsers } from './setup/browsers.mjs';
import { thisSystem } from './setup/system.mjs';
import { nativeToolchain } from './setup/toolchain.mjs';

await main(async () => {
  const flag = /** @type {const} */ ({ type: 'boolean' });
  const { values, positionals: filters } = parseArgs({
    options: { verify: flag, 'keep-going': flag, 'no-build': flag },
    allowPositionals: true,
  });
  const options = { keepGoing: values['keep-going'] };
  const quick = findFiles('tests', /(_test\.cpp|\.test\.mjs)$/);
  const hasLongForm = (/** @type {string} */ file) => readFileSync(file, 'utf8').includes('support/extent.mjs');
  const all = values.verify ? [...findFiles('tests', /\.verify\.mjs$/), ...quick.filter(hasLongForm)] : quick;
  const files = all.filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)));
  if (files.length === 0) throw new ToolError(`No test file has ${filters.join(' or ')} in its path.`);
  const native = files.filter((file) => file.endsWith('.cpp'));
  const scripts = files.filter((file) => file.endsWith('.mjs'));

  const failed = [];
  let nativeRun = Promise.resolve(true);
  if (native.length > 0) {
    const program = await buildNativeTests(await nativeToolchain(), native, options);
    const env = { UBSAN_OPTIONS: 'print_stacktrace=1', ...process.env };
    // It takes one core, so it goes on beside the set-up below.
    nativeRun = run([program, '--gtest_brief=1'], { env });
  }
  if (scripts.length > 0) {
    await installBrowsers(['chromium', 'firefox']);
    // The coordinator's tests make their certificates with it.
    await installPackages(thisSystem, ['openssl']);
    // Where this fails, the test that needs the data says where to get it.
    if (values.verify) await installPackages(thisSystem, ['dataset-fashion-mnist']);
    if (!values['no-build']) await build(allTargets(), options);
    await nativeRun;
    // One file at a time: a browser on a software GPU takes every core.
    const runner = [process.execPath, '--test', '--test-concurrency=1', '--test-reporter=spec'];
    // What the tuner remembers stays out of the home folder, and out of the next run.
    const cache = resolve('build/test-cache');
    rmSync(cache, { recursive: true, force: true });
    const env = { ...process.env, HOMEGRAD_CACHE_DIR: cache, HOMEGRAD_TESTS: values.verify ? 'full' : 'short' };
    if (!(await run([...runner, ...scripts], { env }))) failed.push('JavaScript');
  }
  if (!(await nativeRun)) failed.unshift('C++');
  if (failed.length > 0) throw new ToolError(`The ${failed.join(' and ')} tests failed.`);
});
