// Python packages for the slow checks, each set in an environment of its own under build/.

import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';

import { root } from '../../tools/files.mjs';
import { installPackages } from '../../tools/setup/apt.mjs';
import { thisSystem } from '../../tools/setup/system.mjs';

/** The path of a Python that can import `module`. It installs `packages` if need be. */
export async function pythonWith(name, module, packages) {
  const folder = join(root, `build/python-${name}`);
  const python = join(folder, process.platform === 'win32' ? 'Scripts/python' : 'bin/python');
  if (spawnSync(python, ['-c', `import ${module}`]).status === 0) return python;
  await installPackages(thisSystem, ['python3-venv']);
  execFileSync('python3', ['-m', 'venv', folder]);
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', '--only-binary=:all:', ...packages]);
  return python;
}
