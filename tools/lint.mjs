// Checks the format, the lint rules and the types, of everything or of the files under each PATH:
//   node tools/lint.mjs [--fix | --format] [PATH...]
// --fix mends what it can on the way; --format only formats.

import { parseArgs } from 'node:util';

import { tidy } from './build/tidy.mjs';
import { findFiles } from './files.mjs';
import { main, run, ToolError } from './process.mjs';
import { installEglHeaders } from './setup/egl.mjs';
import { installNpmPackages } from './setup/packages.mjs';
import { llvmTool } from './setup/toolchain.mjs';

/**
 * Runs the program of an npm package.
 * @param {string} program
 * @param {string[]} args
 */
const runPackage = (program, args) => run([process.execPath, `node_modules/${program}`, ...args]);

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { fix: { type: 'boolean' }, format: { type: 'boolean' } },
    allowPositionals: true,
  });
  await installNpmPackages();
  const write = values.fix || values.format;
  const paths = positionals.length > 0 ? positionals : ['.'];
  const cpp = ['core', 'tests', 'tools', 'bench']
    .flatMap((folder) => findFiles(folder, /\.(c|cpp|h)$/))
    .filter((file) => paths.some((path) => path === '.' || file.startsWith(path.replace(/^\.\//, ''))));
  const lenient = '--no-error-on-unmatched-pattern';

  const formatters = {
    prettier: () =>
      runPackage('prettier/bin/prettier.cjs', [write ? '-w' : '-c', '--log-level=warn', '-u', lenient, ...paths]),
    'clang-format': async () =>
      cpp.length === 0 ||
      run([await llvmTool('clang-format'), ...(write ? ['-i'] : ['-n', '--Werror', '--ferror-limit=1']), ...cpp]),
  };
  const linters = {
    eslint: () =>
      runPackage('eslint/bin/eslint.js', [...(write ? ['--fix'] : []), '--no-warn-ignored', lenient, ...paths]),
    // Types are checked for the whole project or not at all.
    async tsc() {
      if (positionals.length > 0) return true;
      await installNpmPackages('bench'); // The benchmark is checked against its peers' declarations.
      return runPackage('typescript/bin/tsc', []);
    },
    async 'clang-tidy'() {
      if (cpp.some((file) => file.startsWith('bench/'))) await installEglHeaders();
      return tidy(cpp.filter((file) => file.endsWith('.cpp')));
    },
  };

  const failed = [];
  for (const [name, check] of Object.entries({ ...formatters, ...(!values.format && linters) })) {
    if (!(await check())) failed.push(name);
  }
  if (failed.length > 0) throw new ToolError(`These checks failed: ${failed.join(', ')}.`);
});
