// Bundles a script for Node with a copy of the library whose WebGL back end records instead of drawing.

import { basename, join } from 'node:path';

import * as esbuild from 'esbuild';

import { root } from '../../tools/files.mjs';

/** @type {esbuild.Plugin} */
const recordWebGl = {
  name: 'record-webgl',
  setup(build) {
    build.onResolve({ filter: /\/webgl\/device\.js$/ }, () => ({
      path: join(root, 'bench/server/recording-device.mjs'),
    }));
    build.onResolve({ filter: /^\.\/readers\.js$/ }, () => ({ path: join(root, 'src/data/index.ts') }));
    // A recording computes nothing, so it would fail the test of a driver's exp and log.
    build.onResolve({ filter: /\/self-test\.js$/ }, ({ importer }) =>
      basename(importer) === 'open.ts' ? { path: join(root, 'bench/server/recording-device.mjs') } : undefined,
    );
  },
};

/** The bundle loads the library's wasm modules from its own folder. @param {string} source @param {string} outfile */
export const bundleWithRecorder = (source, outfile) =>
  esbuild.build({
    absWorkingDir: root,
    entryPoints: [source],
    outfile,
    bundle: true,
    format: 'esm',
    target: 'es2022',
    platform: 'node',
    alias: { homegrad: './src/index.ts' },
    plugins: [recordWebGl],
    logLevel: 'error',
  });
