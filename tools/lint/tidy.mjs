// Runs clang-tidy with the flags that the native preset gives each file.

import { buildPreset } from '../build/cmake.mjs';
import { onFreeCore, run } from '../process.mjs';
import { llvmTool } from '../setup/toolchain.mjs';

/**
 * Tells whether every file passes.
 * @param {string[]} sources
 */
export async function tidy(sources) {
  if (sources.length === 0) return true;
  const program = await llvmTool('clang-tidy');
  await buildPreset('native', ['standard_headers', 'testing_headers']);
  const check = (/** @type {string} */ file) =>
    run([program, '--quiet', '-p', 'build/native', '--extra-arg=-fno-caret-diagnostics', file]);
  return (await Promise.all(sources.map((file) => onFreeCore(() => check(file))))).every(Boolean);
}
