// Runs clang-tidy as a build step, so that a file that passed is not checked again until it or a header changes.

import { findFiles } from '../files.mjs';
import { llvmTool, nativeToolchain } from '../setup/toolchain.mjs';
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
  const settings = ['.clang-tidy', ...findFiles('tests', /\/\.clang-tidy$/)];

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
    return Promise.all(
      files.map((file) =>
        update({
          label: `clang-tidy: ${file}`,
          output: `build/tidy/${file}.passed`,
          inputs: [program, ...settings, ...headers],
          // clang-tidy drops a plain -MMD.
          command: (_, depfile) => [
            program,
            '--quiet',
            file,
            '--',
            ...flags,
            '-fno-caret-diagnostics',
            `-Wp,-MMD,${depfile}`,
          ],
        }),
      ),
    );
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
