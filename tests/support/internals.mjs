// Loads modules that the package does not export, on top of the built library.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import * as esbuild from 'esbuild';

import { root } from '../../tools/files.mjs';
import { scratchFolder } from './scratch.mjs';

const built = (name) => pathToFileURL(join(root, 'dist', name)).href;

/** Gives all that the modules export. Each is a path under src/, with no suffix. */
export async function loadInternals(modules) {
  const outfile = join(scratchFolder(), 'internals.mjs');
  await esbuild.build({
    stdin: {
      contents: modules.map((path) => `export * from './${path}.js';`).join('\n'),
      resolveDir: join(root, 'src'),
    },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    // It finds the built files as a script in dist/ does.
    define: { 'import.meta.url': JSON.stringify(built('internals.js')) },
    plugins: [
      {
        name: 'built-library',
        setup(build) {
          build.onResolve({ filter: /\/(index|errors)\.js$/ }, ({ resolveDir, path }) => {
            // Errors must be of the built library's class, wherever they are made.
            const isLibrary = ['index.js', 'base/errors.js'].some(
              (file) => join(resolveDir, path) === join(root, 'src', file),
            );
            return isLibrary ? { path: built('index.js'), external: true } : undefined;
          });
        },
      },
    ],
  });
  return import(pathToFileURL(outfile).href);
}
