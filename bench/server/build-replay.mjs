// Compiles the EGL replay into a program that needs only the C library, and libEGL once it runs.

import { buildPreset } from '../../tools/build/cmake.mjs';
import { installEglHeaders } from '../../tools/setup/egl.mjs';

/** Gives the program's path. */
export async function buildReplay() {
  await installEglHeaders();
  await buildPreset('replay', ['replay']);
  return 'build/replay/replay';
}
