// Builds dist/studio, a folder that any static host can serve. It holds its own copy of the library, because a
// service worker governs only what is under its folder, and the library's workers must be governed too.

import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { basename, extname } from 'node:path';

import * as esbuild from 'esbuild';

import { findFiles, replaceFile } from '../files.mjs';
import { writeSamples } from './samples.mjs';
import { bundle } from './scripts.mjs';

const FOLDER = 'dist/studio';

/** @type {esbuild.Plugin} */
const builtLibrary = {
  name: 'built-library',
  setup(build) {
    build.onResolve({ filter: /^homegrad(\/|$)/ }, ({ path }) => {
      return { path: `./lib/${path.split('/')[1] ?? 'index'}.js`, external: true };
    });
  },
};

const digest = (/** @type {string | Buffer} */ contents) => createHash('sha256').update(contents).digest('base64');

/**
 * @param {string} name
 * @param {string | Buffer} contents
 */
function put(name, contents) {
  replaceFile(`${FOLDER}/${name}`, contents);
  return `${FOLDER}/${name}`;
}

/** @returns {Promise<typeof import('../../src/federation/server/studio-headers.js')>} */
async function serverHeaders() {
  const { code } = await esbuild.transform(readFileSync('src/federation/server/studio-headers.ts'), { loader: 'ts' });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

/** The library and its wasm modules must have been built. */
export async function buildStudio() {
  const { headersFor, PAGE_POLICY } = await serverHeaders();
  const options = { outdir: FOLDER, minify: true, charset: /** @type {const} */ ('utf8') };
  const lazy = { splitting: true, chunkNames: '[name]-[hash]', plugins: [builtLibrary] };
  const bundled = await bundle({ main: 'studio/main.tsx' }, { ...options, ...lazy });
  const files = [
    // main.css has the styles of the chunks too.
    ...bundled.filter((file) => !/-\w{8}\.css$/.test(file)),
    // The page carries its policy too, for the first visit to a host that sends no header.
    put('index.html', readFileSync('studio/index.html', 'utf8').replace('"POLICY"', `"${PAGE_POLICY}"`)),
    ...findFiles('studio', /^studio\/[^/]+\.(svg|png|webmanifest)$/).map((f) => put(basename(f), readFileSync(f))),
    ...findFiles('dist', /^dist\/(?!(cli|coordinator)\.js)[^/]+\.(js|wasm)$/).map((f) =>
      put(`lib/${basename(f)}`, readFileSync(f)),
    ),
    ...(await writeSamples(`${FOLDER}/samples`)),
  ].sort();

  const digests = files.map((file) => [file.slice(FOLDER.length + 1), digest(readFileSync(file))]);
  const FILES = JSON.stringify(Object.fromEntries(digests));
  const HEADERS = JSON.stringify(Object.fromEntries(files.map((file) => [extname(file), headersFor(file)])));
  const define = { FILES, HEADERS, VERSION: JSON.stringify(digest(FILES)) };
  const worker = { 'service-worker': 'studio/offline/service-worker.ts' };
  files.push(...(await bundle(worker, { ...options, format: 'iife', define })));
  // Another build may be writing a draft.
  for (const file of findFiles(FOLDER, /(?<!\.tmp)$/)) {
    if (!files.includes(file)) rmSync(file, { force: true });
  }
}
