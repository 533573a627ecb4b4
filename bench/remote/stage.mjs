// What the page and the server's archive both carry: the built library, some of MNIST, and the peers with their terms.

import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import * as esbuild from 'esbuild';

import { mnistFolder } from '../../tools/datasets.mjs';
import { root } from '../../tools/files.mjs';
import { FRAMEWORKS } from '../workloads.mjs';

/** A hundred batches, and a megabyte to download. */
const DIGITS = 6400;
const APACHE = '/usr/share/common-licenses/Apache-2.0';

/** @param {string} folder */
const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));

/** @param {string} folder */
function copyLibrary(folder) {
  for (const file of readdirSync(join(root, 'dist'))) {
    if (/\.(js|wasm)$/.test(file) && file !== 'cli.js') copyFileSync(join(root, 'dist', file), join(folder, file));
  }
}

/** Gzipped, under a plain name, so that no host takes the compression for its own. @param {string} folder */
function writeDigits(folder) {
  mkdirSync(folder, { recursive: true });
  for (const file of ['train-images-idx3-ubyte', 'train-labels-idx1-ubyte']) {
    const whole = readFileSync(join(mnistFolder(), file));
    const header = 4 + 4 * whole[3];
    const part = whole.subarray(0, header + ((whole.length - header) / whole.readUInt32BE(4)) * DIGITS);
    part.writeUInt32BE(DIGITS, 4);
    writeFileSync(join(folder, file), gzipSync(part));
  }
}

/** The terms of our code, and of each package that has a file among `inputs`. @param {string[]} inputs */
function noticesFor(inputs) {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const terms = [...packages].sort().map((folder) => {
    const { name, version, license, author } = manifestOf(folder.replace(/^\(disabled\):/, ''));
    const text = existsSync(join(root, folder, 'LICENSE')) ? readFileSync(join(root, folder, 'LICENSE'), 'utf8') : '';
    return `${name} ${version}${author ? `, by ${author.name ?? author}` : ''}: ${license}\n${text}`;
  });
  const ours = ['LICENSE', 'NOTICES.md'].map((file) => readFileSync(join(root, file), 'utf8'));
  const apache = existsSync(APACHE) ? readFileSync(APACHE, 'utf8') : 'https://www.apache.org/licenses/LICENSE-2.0';
  return [...ours, 'MNIST is by Yann LeCun, Corinna Cortes and Christopher Burges.\n', ...terms, apache].join('\n');
}

/** @type {esbuild.Plugin} */
const builtLibrary = {
  name: 'built-library',
  setup: (build) => build.onResolve({ filter: /^homegrad$/ }, () => ({ path: './index.js', external: true })),
};

/**
 * Fills `folder` with the library as it ships, the digits, NOTICES.txt and the bundles of `sources`. The peers are in
 * their browser builds, each in a file that loads when it is entered.
 * @param {string} folder @param {string[]} sources
 */
export async function stage(folder, sources) {
  mkdirSync(folder, { recursive: true });
  copyLibrary(folder);
  writeDigits(join(folder, 'mnist'));
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: sources,
    outdir: folder,
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    format: 'esm',
    target: 'es2022',
    chunkNames: 'bench-[name]-[hash]',
    external: ['node:*', 'webgpu', 'fs', 'path', 'os', 'perf_hooks', 'worker_threads'],
    plugins: [builtLibrary],
    tsconfigRaw: {},
    logLevel: 'error',
  });
  writeFileSync(join(folder, 'NOTICES.txt'), noticesFor(Object.keys(metafile.inputs)));
  const versions = Object.values(FRAMEWORKS).map(({ title, package: name }) => [
    title,
    manifestOf(name ? `bench/node_modules/${name}` : '.').version,
  ]);
  writeFileSync(join(folder, 'versions.json'), JSON.stringify(Object.fromEntries(versions)));
}
