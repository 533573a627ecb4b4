// The parts of a federation that the package does not export, on top of the built library.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import * as esbuild from 'esbuild';

import { root } from '../../tools/files.mjs';
import { scratchFolder } from '../support/scratch.mjs';

const PARTS = ['channel', 'coordinator/coordinator', 'participant/invitation', 'task', 'watch', 'wire'];
const built = (name) => pathToFileURL(join(root, 'dist', name)).href;
const outfile = join(scratchFolder(), 'internals.mjs');

await esbuild.build({
  stdin: {
    contents: PARTS.map((part) => `export * from './${part}.js';`).join('\n'),
    resolveDir: join(root, 'src/federation'),
  },
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  define: { 'import.meta.url': JSON.stringify(built('internals.js')) },
  plugins: [
    {
      name: 'built-library',
      setup(build) {
        build.onResolve({ filter: /\/(index|errors)\.js$/ }, ({ resolveDir, path }) => {
          const isLibrary = join(resolveDir, path, '..') === join(root, 'src');
          return isLibrary ? { path: built('index.js'), external: true } : undefined;
        });
      },
    },
  ],
});

export const {
  channelPair,
  checkTask,
  Coordinator,
  invitationOver,
  readFromCoordinator,
  readToCoordinator,
  watchOver,
  writeMessage,
} = await import(pathToFileURL(outfile).href);
