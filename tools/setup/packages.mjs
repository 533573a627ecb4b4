// Installs the npm packages, so that every command works in a bare clone.

import { existsSync, readFileSync } from 'node:fs';

import { missing } from './missing.mjs';
import { thisSystem } from './system.mjs';

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/**
 * Whether a project's direct dependencies are installed, at the versions in its lock file.
 * @param {string} folder
 */
function isInstalled(folder) {
  const { packages } = readJson(`${folder}/package-lock.json`);
  return Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
    const manifest = `${folder}/node_modules/${name}/package.json`;
    return existsSync(manifest) && readJson(manifest).version === packages[`node_modules/${name}`].version;
  });
}

/**
 * @param {string} folder
 * @param {import('./system.mjs').System} system
 */
export async function installNpmPackages(folder = '.', system = thisSystem) {
  if (isInstalled(folder)) return;
  // On Windows `npm` is a batch file, which only a shell can start.
  const npm = system.platform === 'win32' ? ['cmd', '/c', 'npm'] : ['npm'];
  const flags = ['--prefix', folder, '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  if (await system.run([...npm, 'install', ...flags])) return;
  throw missing('The npm packages could not be installed.', ['mend what npm reports above, such as the network']);
}
