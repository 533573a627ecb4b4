// Runs the CMake presets, after installing what they need.

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';

import { replaceFile } from '../files.mjs';
import { capture, run, ToolError } from '../process.mjs';
import { cmakeTools } from '../setup/cmake.mjs';
import { nativeToolchain, wasmToolchain } from '../setup/toolchain.mjs';

/** @typedef {'wasm' | 'wasm-dev' | 'native' | 'fuzz' | 'replay'} Preset */

const JOBS = ['--parallel', process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(availableParallelism())];

/**
 * Configures build/PRESET, and gives the path of CMake. Ninja notices any later change but one of the presets, of the
 * toolchain or of the checkout's place, and these start the configuration afresh.
 * @param {Preset} preset
 */
export async function configure(preset) {
  const { folder, ninja } = await cmakeTools();
  const cmake = join(folder, 'cmake');
  const toolchain = await (preset.startsWith('wasm') ? wasmToolchain() : nativeToolchain());
  const paths = Object.entries({ ...toolchain, CMAKE_MAKE_PROGRAM: ninja });
  const command = [
    cmake,
    '--preset',
    preset,
    '--fresh',
    ...paths.map(([k, path]) => `-D${k}=${path && resolve(path)}`),
  ];
  const record = `build/${preset}/set-up.txt`;
  const choices = [resolve(), ...command, readFileSync('CMakePresets.json', 'utf8')].join('\n');
  if (existsSync(record) && readFileSync(record, 'utf8') === choices) return cmake;

  rmSync(record, { force: true });
  const { ok, output } = await capture(command);
  if (!ok) throw new ToolError(`${output}Could not configure the preset ${preset}.`);
  replaceFile(record, choices);
  return cmake;
}

/**
 * @param {Preset} preset
 * @param {string[]} targets
 */
export async function buildPreset(preset, targets) {
  const command = [await configure(preset), '--build', '--preset', preset, ...JOBS, '--target', ...targets];
  // Standard output stays free for whoever asked for the build, such as `npm pack --json`.
  if (!(await run(command, { stdio: ['ignore', 2, 2] }))) throw new ToolError(`Could not build the preset ${preset}.`);
}

/**
 * Tells whether the named tests, which must have been built, pass.
 * @param {Preset} preset
 * @param {string[]} tests
 */
export async function testPreset(preset, tests) {
  const { folder } = await cmakeTools();
  return run([join(folder, 'ctest'), '--preset', preset, ...JOBS, '--tests-regex', `^(${tests.join('|')})$`]);
}
