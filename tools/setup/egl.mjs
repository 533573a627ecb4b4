// Installs the headers that the benchmark's EGL replay is compiled against.

import { aptAdvice, installPackages } from './apt.mjs';
import { missing } from './missing.mjs';
import { thisSystem } from './system.mjs';

const PACKAGES = ['libegl-dev', 'libgles-dev'];
const HEADERS = ['/usr/include/EGL/eglext.h', '/usr/include/GLES3/gl3.h'];

/** @param {import('./system.mjs').System} system */
export async function installEglHeaders(system = thisSystem) {
  if (HEADERS.every(system.exists) || (await installPackages(system, PACKAGES))) return;
  throw missing('The headers of EGL and OpenGL ES are missing.', [
    ...aptAdvice(system, PACKAGES),
    "install libglvnd's development package",
  ]);
}
