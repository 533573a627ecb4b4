// Checks the format, the layers, the lint rules and the types, of everything or of the files under each PATH:
//   node tools/lint.mjs [--fix | --format] [PATH...]
// --fix mends what it can on the way; --format only formats.

import { join } from 'node:path';
import { parseArgs } from 'node:util';

import { findFiles } from './files.mjs';
import { tidy } from './lint/tidy.mjs';
import { main, run, ToolError } from './process.mjs';
import { installEglHeaders } from './setup/egl.mjs';
import { installNpmPackages } from './setup/packages.mjs';
import { FLOWER_PACKAGES, installPythonPackages } from './setup/python.mjs';
import { llvmTool } from './setup/toolchain.mjs';

const FLOWER_SOURCE = 'integrations/flower/homegrad_flower';

/**
 * Runs the program of an npm package.
 * @param {string} program
 * @param {string[]} args
 */
const runPackage = (program, args) => run([process.execPath, `node_modules/${program}`, ...args]);

/**
 * Runs the program of a Python package.
 * @param {string[]} command
 * @param {string[]} [needs] The other packages that it reads.
 */
async function runPython([program, ...args], needs = []) {
  return run([join(await installPythonPackages([program, ...needs]), program), ...args]);
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { fix: { type: 'boolean' }, format: { type: 'boolean' } },
    allowPositionals: true,
  });
  await installNpmPackages();
  const write = values.fix || values.format;
  const paths = positionals.length > 0 ? positionals : ['.'];
  const chosen = (/** @type {RegExp} */ pattern) =>
    ['core', 'tests', 'tools', 'bench', 'examples', 'integrations']
      .flatMap((folder) => findFiles(folder, pattern))
      .filter((file) => paths.some((path) => path === '.' || file.startsWith(path.replace(/^\.\//, ''))));
  const cpp = chosen(/\.(c|cpp|h)$/);
  const python = chosen(/^(?!.*\/(\.?venv|build)\/).*\.py$/);
  const lenient = '--no-error-on-unmatched-pattern';

  // The languages are checked side by side. One language's checks may rewrite the same file, so they take turns.
  /** @type {Record<'formatter' | 'linters', Record<string, () => Promise<boolean>>>[]} */
  const languages = [
    {
      formatter: {
        prettier: () =>
          runPackage('prettier/bin/prettier.cjs', [write ? '-w' : '-c', '--log-level=warn', '-u', lenient, ...paths]),
      },
      linters: {
        layers: () => run([process.execPath, 'tools/layers.mjs', ...positionals]),
        eslint: () =>
          runPackage('eslint/bin/eslint.js', [...(write ? ['--fix'] : []), '--no-warn-ignored', lenient, ...paths]),
        // Types are checked for the whole project or not at all.
        async tsc() {
          if (positionals.length > 0) return true;
          await installNpmPackages('bench'); // The benchmark is checked against its peers' declarations.
          return runPackage('typescript/bin/tsc', []);
        },
      },
    },
    {
      formatter: {
        'clang-format': async () =>
          cpp.length === 0 ||
          run([await llvmTool('clang-format'), ...(write ? ['-i'] : ['-n', '--Werror', '--ferror-limit=1']), ...cpp]),
      },
      linters: {
        async 'clang-tidy'() {
          if (cpp.some((file) => file.startsWith('bench/'))) await installEglHeaders();
          return tidy(cpp.filter((file) => file.endsWith('.cpp')));
        },
      },
    },
    {
      formatter: {
        'ruff format': async () =>
          python.length === 0 || runPython(['ruff', 'format', write ? '--quiet' : '--check', ...python]),
      },
      linters: {
        'ruff check': async () =>
          python.length === 0 || runPython(['ruff', 'check', '--quiet', ...(write ? ['--fix'] : []), ...python]),
        mypy: async () =>
          !python.some((file) => file.startsWith(FLOWER_SOURCE)) ||
          runPython(['mypy', '--strict', '--cache-dir=build/mypy-cache', FLOWER_SOURCE], FLOWER_PACKAGES),
      },
    },
  ];

  /** @type {string[]} */
  const failed = [];
  await Promise.all(
    languages.map(async ({ formatter, linters }) => {
      for (const [name, check] of Object.entries({ ...formatter, ...(!values.format && linters) })) {
        if (!(await check())) failed.push(name);
      }
    }),
  );
  if (failed.length > 0) throw new ToolError(`These checks failed: ${failed.join(', ')}.`);
});
