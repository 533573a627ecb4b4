// The wasm modules, as tools/cmake/WasmModules.cmake finds them.

import { rmSync } from 'node:fs';
import { basename } from 'node:path';

import { findFiles } from '../files.mjs';
import { ToolError } from '../process.mjs';
import { buildPreset } from './cmake.mjs';

const MODULE = /_module\.cpp$/;

/** The product's modules go to dist/, and those that only tests and tools load go to build/. */
export function wasmModules() {
  return ['core', 'tests', 'tools']
    .flatMap((folder) => findFiles(folder, MODULE))
    .map((source) => ({ name: basename(source).replace(MODULE, ''), shipped: source.startsWith('core/') }));
}

/**
 * Builds the named modules with the preset in HOMEGRAD_PRESET.
 * @param {string[]} names
 */
export async function buildWasm(names) {
  const preset = process.env.HOMEGRAD_PRESET || 'wasm';
  if (preset !== 'wasm' && preset !== 'wasm-dev') {
    throw new ToolError(`HOMEGRAD_PRESET is "${preset}". Choose wasm or wasm-dev.`);
  }
  await buildPreset(preset, names);
}

/**
 * Deletes from dist/ each module whose source has gone.
 * @param {string[]} others The wasm files there that come from elsewhere.
 */
export function removeStaleModules(others) {
  const kept = [...others, ...wasmModules().map(({ name }) => `${name}.wasm`)];
  for (const file of findFiles('dist', /^dist\/[^/]+\.wasm$/)) {
    if (!kept.includes(basename(file))) rmSync(file, { force: true });
  }
}
