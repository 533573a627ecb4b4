// Bundles internals.ts, to run as if it stood in dist/.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import * as esbuild from 'esbuild';

import { useBuilt } from '../../tools/build/scripts.mjs';
import { root } from '../../tools/files.mjs';

/** @param {string} folder Where the bundle is written. @returns {Promise<typeof import('./internals.js')>} */
export async function loadParts(folder) {
  const outfile = join(folder, 'internals.mjs');
  const library = pathToFileURL(join(root, 'dist/index.js')).href;
  await esbuild.build({
    entryPoints: [join(root, 'bench/federation/internals.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    define: { 'import.meta.url': JSON.stringify(library) },
    plugins: ['src/index.js', 'src/base/errors.js'].map((source) => useBuilt(join(root, source), library)),
  });
  return import(pathToFileURL(outfile).href);
}
