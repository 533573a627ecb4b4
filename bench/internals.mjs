// Loads parts of the library that it does not export, bundled to run as if they stood in dist/.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import * as esbuild from 'esbuild';

import { useBuilt } from '../tools/build/scripts.mjs';
import { root } from '../tools/files.mjs';

/** @param {string} source From the checkout's root. @param {string} outfile Where the bundle is written. */
export async function loadInternals(source, outfile) {
  const library = pathToFileURL(join(root, 'dist/index.js')).href;
  await esbuild.build({
    entryPoints: [join(root, source)],
    outfile,
    bundle: true,
    format: 'esm',
    define: { 'import.meta.url': JSON.stringify(library) },
    plugins: ['src/index.js', 'src/base/errors.js'].map((file) => useBuilt(join(root, file), library)),
  });
  return import(pathToFileURL(outfile).href);
}
