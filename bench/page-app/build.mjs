// Writes the benchmark page, with all that it loads, into a folder that any static host can carry.

import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../../tools/files.mjs';
import { stage } from '../remote/stage.mjs';

const TFJS_WASM = 'bench/node_modules/@tensorflow/tfjs-backend-wasm/dist';

/** The library must be built already. @param {string} folder */
export async function buildPage(folder) {
  await stage(
    folder,
    ['main.mjs', 'framework.mjs', 'style.css'].map((file) => `bench/page-app/${file}`),
  );
  copyFileSync(join(root, 'bench/page-app/index.html'), join(folder, 'index.html'));
  copyFileSync(join(root, 'studio/icon.svg'), join(folder, 'icon.svg'));
  mkdirSync(join(folder, 'tfjs-wasm'), { recursive: true });
  for (const file of ['tfjs-backend-wasm.wasm', 'tfjs-backend-wasm-simd.wasm']) {
    copyFileSync(join(root, TFJS_WASM, file), join(folder, 'tfjs-wasm', file));
  }
}
