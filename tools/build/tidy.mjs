// Runs clang-tidy as a build step, so that a file that passed is not checked again until it or a header changes.

import { llvmTool, nativeToolchain } from '../setup/toolchain.mjs';
import { batchesOf, writeBatch } from './batches.mjs';
import { nativeFlavors, precompile, stageJsonHeaders } from './cpp.mjs';
import { update } from './step.mjs';

/**
 * Tells whether every file passes.
 * @param {string[]} sources
 */
export async function tidy(sources) {
  if (sources.length === 0) return true;
  const program = await llvmTool('clang-tidy');
  const toolchain = await nativeToolchain();
  stageJsonHeaders(toolchain.json);
  const { library, tests } = nativeFlavors(toolchain);
  const settings = ['.clang-tidy'];

  /**
   * @param {import('./cpp.mjs').Flavor} flavor
   * @param {string[]} files
   */
  async function check(flavor, files) {
    if (files.length === 0) return [];
    const headers = await precompile(flavor);
    // A module's export attribute means nothing to the native compiler.
    const flags = [...flavor.compiler.slice(1), ...flavor.flags, '-Wno-unknown-attributes'];
    flags.push(...headers.flatMap((file) => ['-include-pch', file]));
    /** @param {string} file @param {string} name */
    const run = (file, name) =>
      update({
        label: `clang-tidy: ${name}`,
        output: `build/tidy/${file}.passed`,
        silent: file !== name,
        inputs: [program, ...settings, ...headers],
        // clang-tidy drops a plain -MMD.
        command: (_, depfile) => [
          program,
          '--quiet',
          '--config-file=.clang-tidy',
          file,
          '--',
          ...flags,
          '-fno-caret-diagnostics',
          `-Wp,-MMD,${depfile}`,
        ],
      });
    // A batch may fail only because its files clash, so then each is judged alone.
    const results = batchesOf(files).map(async (batch) => {
      if (batch.length > 1 && (await run(writeBatch(batch), `${batch[0]} and ${batch.length - 1} more`))) return true;
      return (await Promise.all(batch.map((file) => run(file, file)))).every(Boolean);
    });
    return Promise.all(results);
  }

  const isTest = (/** @type {string} */ file) => file.endsWith('_test.cpp');
  const results = await Promise.all([
    check(
      library,
      sources.filter((file) => !isTest(file)),
    ),
    check(tests, sources.filter(isTest)),
  ]);
  return results.flat().every(Boolean);
}
