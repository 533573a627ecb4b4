// Installs pinned Python packages into an environment under build/, for the linters and for Flower.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { replaceFile, root } from '../files.mjs';
import { aptAdvice, installPackages } from './apt.mjs';
import { missing } from './missing.mjs';
import { thisSystem } from './system.mjs';

const CONSTRAINTS = join(root, 'tools/setup/python-constraints.txt');
const IS_RECENT = ['-c', 'import sys; sys.exit(sys.version_info < (3, 11))'];

/** What integrations/flower needs to run. */
export const FLOWER_PACKAGES = ['flwr', 'safetensors'];

/**
 * @param {string} folder
 * @param {import('./system.mjs').System} system
 */
async function createEnvironment(folder, system) {
  const find = () =>
    ['python3', 'python', 'python3.13', 'python3.12', 'python3.11'].find(
      (name) => system.ask([name, ...IS_RECENT]).ok && system.ask([name, '-c', 'import ensurepip']).ok,
    );
  const python = find() ?? ((await installPackages(system, ['python3-venv'])) && find());
  if (python && (await system.run([python, '-m', 'venv', '--clear', folder]))) return;
  throw missing('Python 3.11 or later, with its venv module, was not found.', [
    ...aptAdvice(system, ['python3-venv']),
    'install it, and put it on the PATH as python3',
  ]);
}

/**
 * Installs whichever packages are missing, and gives the folder of the environment's programs.
 * @param {string[]} packages
 * @param {import('./system.mjs').System} system
 */
export async function installPythonPackages(packages, system = thisSystem, folder = join(root, 'build/python')) {
  const programs = join(folder, system.platform === 'win32' ? 'Scripts' : 'bin');
  const python = join(programs, 'python');
  // A program in the environment names its folder, so one that has moved is made again.
  const pins = `${folder}\n${readFileSync(CONSTRAINTS, 'utf8')}`;
  const stamp = (/** @type {string} */ name) => join(folder, `${name}.installed`);
  const has = (/** @type {string} */ name) => system.exists(stamp(name)) && readFileSync(stamp(name), 'utf8') === pins;

  if (!has('pip') || !system.ask([python, ...IS_RECENT]).ok) {
    await createEnvironment(folder, system);
    replaceFile(stamp('pip'), pins);
  }
  const wanted = packages.filter((name) => !has(name));
  if (wanted.length === 0) return programs;
  // Most of the files are never imported, so compiling them all would only take time.
  const flags = ['--quiet', '--disable-pip-version-check', '--no-compile', '--only-binary=:all:', '-c', CONSTRAINTS];
  if (!(await system.run([python, '-m', 'pip', 'install', ...flags, ...wanted]))) {
    throw missing(`${wanted.join(' and ')} could not be installed.`, [
      'mend what pip reports above, such as the network',
    ]);
  }
  for (const name of wanted) replaceFile(stamp(name), pins);
  return programs;
}
