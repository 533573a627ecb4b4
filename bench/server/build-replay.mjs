// Compiles the EGL replay into a program that needs only the C library, and libEGL once it runs.

import { stageJsonHeaders } from '../../tools/build/cpp.mjs';
import { update } from '../../tools/build/step.mjs';
import { findFiles } from '../../tools/files.mjs';
import { ToolError } from '../../tools/process.mjs';
import { installEglHeaders } from '../../tools/setup/egl.mjs';
import { nativeToolchain } from '../../tools/setup/toolchain.mjs';

const BASE = ['core/base/json.cpp', 'core/base/result.cpp', 'core/base/text.cpp'];
const FLAGS = ['-std=c++23', '-fno-exceptions', '-O1', '-Icore', '-isystem', 'build/include', '-ffunction-sections'];
const WARNINGS = ['-Wall', '-Wextra', '-Wno-missing-field-initializers'];
const LINKING = ['-fuse-ld=lld', '-static-libstdc++', '-static-libgcc', '-Wl,--gc-sections,--strip-all', '-ldl'];

/** Gives the program's path. */
export async function buildReplay() {
  await installEglHeaders();
  const toolchain = await nativeToolchain();
  stageJsonHeaders(toolchain.json);
  const compiler = [...toolchain.compiler, '-stdlib=libc++'];
  const sources = [...findFiles('bench/server/replay', /\.cpp$/), ...BASE];
  const objects = sources.map((source) => `build/replay/${source}.o`);
  const compiled = await Promise.all(
    sources.map((source, i) =>
      update({
        label: `replay: ${source}`,
        output: objects[i],
        inputs: [compiler[0]],
        command: (to, depfile) => [...compiler, ...FLAGS, ...WARNINGS, '-c', source, '-MMD', '-MF', depfile, '-o', to],
      }),
    ),
  );
  const output = 'build/replay/replay';
  const command = (/** @type {string} */ to) => [...compiler, ...objects, ...LINKING, '-o', to];
  if (compiled.every(Boolean) && (await update({ label: `link: ${output}`, output, inputs: objects, command }))) {
    return output;
  }
  throw new ToolError('Could not build the EGL replay.');
}
