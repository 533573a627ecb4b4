// Bundles the scripts that run on the server. They go beside the library's built files.

import { join } from 'node:path';

import * as esbuild from 'esbuild';

import { root } from '../../tools/files.mjs';

/** @type {esbuild.BuildOptions} */
const COMMON = { bundle: true, format: 'esm', target: 'es2022', tsconfigRaw: {}, logLevel: 'error' };

/** @type {esbuild.Plugin} */
const recordWebGl = {
  name: 'record-webgl',
  setup(build) {
    build.onResolve({ filter: /\/webgl\/device\.js$/ }, () => ({
      path: join(root, 'bench/server/recording-device.mjs'),
    }));
  },
};

/** With a copy of the library whose WebGL back end records. It loads training.wasm from its own folder. @param {string} source @param {string} outfile */
export const bundleWithRecorder = (source, outfile) =>
  esbuild.build({
    ...COMMON,
    entryPoints: [join(root, source)],
    outfile,
    platform: 'node',
    alias: { homegrad: join(root, 'src/index.ts') },
    external: ['webgpu'],
    plugins: [recordWebGl],
  });

/** The peers in their browser builds, each loaded when it is entered, and the library as it ships. @param {string} outdir */
export const bundleContestant = (outdir) =>
  esbuild.build({
    ...COMMON,
    entryPoints: [join(root, 'bench/server/contestant.mjs')],
    outdir,
    splitting: true,
    chunkNames: 'peer-[name]-[hash]',
    external: ['node:*', 'webgpu', 'fs', 'path', 'os', 'perf_hooks', 'worker_threads'],
    plugins: [
      {
        name: 'built-library',
        setup: (build) => build.onResolve({ filter: /^homegrad$/ }, () => ({ path: './index.js', external: true })),
      },
    ],
  });
