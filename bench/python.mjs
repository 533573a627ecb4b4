// The Python that runs the native peers.

import { join } from 'node:path';

import { root } from '../tools/files.mjs';
import { run } from '../tools/process.mjs';

/**
 * The Python that PYTHON names, or else that of a venv under build/, which is made when first needed.
 * @param {string[]} packages @param {string} modules What they let Python import.
 */
export async function findPython(packages, modules) {
  if (process.env.PYTHON) return process.env.PYTHON;
  const venv = join(root, 'build/bench-venv');
  const python = join(venv, process.platform === 'win32' ? 'Scripts/python' : 'bin/python');
  /** @param {string[]} command */
  const install = (command) => run(command, { stdio: ['ignore', process.stderr, process.stderr] });
  if (await run([python, '-c', `import ${modules}`], { stdio: 'ignore' })) return python;
  if (
    (await install(['python3', '-m', 'venv', venv])) &&
    (await install([python, '-m', 'pip', 'install', ...packages]))
  ) {
    return python;
  }
  throw new Error(`${packages.join(' and ')} could not be installed; set PYTHON to an interpreter that has them`);
}
