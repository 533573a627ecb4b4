// Finds or installs CMake and Ninja: those on the PATH, or else Debian's, or else their makers' builds from PyPI.

import { dirname, join } from 'node:path';

import { aptAdvice, installPackages } from './apt.mjs';
import { missing } from './missing.mjs';
import { installPythonPackages } from './python.mjs';
import { thisSystem } from './system.mjs';

const PACKAGES = ['cmake', 'ninja-build'];

/** @param {import('./system.mjs').System} system */
function onPath(system) {
  const [cmake, ninja] = [system.which('cmake'), system.which('ninja')];
  if (!cmake || !ninja) return undefined;
  const [major, minor] = system.ask([cmake, '--version']).output.match(/\d+/g)?.map(Number) ?? [];
  return major > 3 || (major === 3 && minor >= 25) ? { folder: dirname(cmake), ninja } : undefined;
}

/**
 * The folder that holds `cmake` and `ctest`, and the path of Ninja.
 * @param {import('./system.mjs').System} system
 */
export async function cmakeTools(system = thisSystem, fromPython = installPythonPackages) {
  const found = onPath(system) ?? ((await installPackages(system, PACKAGES)) && onPath(system));
  if (found) return found;
  try {
    const folder = await fromPython(['cmake', 'ninja'], system);
    return { folder, ninja: join(folder, system.platform === 'win32' ? 'ninja.exe' : 'ninja') };
  } catch {
    throw missing('The build needs CMake 3.25 or later, and Ninja.', [
      ...aptAdvice(system, PACKAGES),
      system.platform === 'darwin' ? 'run: brew install cmake ninja' : 'install both, and put them on the PATH',
      'install Python 3.11 or later, whose pip can fetch both',
    ]);
  }
}
