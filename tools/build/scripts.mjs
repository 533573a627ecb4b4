// Bundles the TypeScript into dist/: the library and its worker, the command line and the declarations.

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';

import * as esbuild from 'esbuild';

import { findFiles, replaceFile } from '../files.mjs';
import { run, ToolError } from '../process.mjs';
import { removeStaleModules } from './wasm.mjs';

/** Node prints the whole line that threw an uncaught error. */
const LINE_LIMIT = 160;

/** Undoes the line breaks that the limit puts inside strings. A user's bundler cannot follow a path that has one. */
const rejoinStrings = (/** @type {string} */ text) =>
  text.replace(/\\[^]/g, (escape) => (escape === '\\\n' ? '' : escape));

/**
 * Leaves imports of a module to a built file, so that there is one copy of it.
 * @param {string} source The module, as imports spell it. The package's name stands for src/index.js.
 * @param {string} path Where the built file is, seen from the bundle.
 * @returns {esbuild.Plugin}
 */
export function useBuilt(source, path) {
  return {
    name: 'built-file',
    setup(build) {
      build.onResolve({ filter: /^homegrad$|\.js$/ }, (from) => {
        const file = from.path === 'homegrad' ? resolve('src/index.js') : resolve(from.resolveDir, from.path);
        return file === resolve(source) ? { path, external: true } : undefined;
      });
    },
  };
}

/**
 * Writes one bundle, and gives the paths of its files.
 * @param {Record<string, string>} entries Sources, by their name in dist/.
 * @param {esbuild.BuildOptions} options
 * @param {(text: string) => string} [finish] Applied to each file.
 */
export async function bundle(entries, options, finish = (text) => text) {
  const present = Object.entries(entries).filter(([, source]) => existsSync(source));
  if (present.length === 0) return [];
  const { outputFiles } = await esbuild
    .build({
      entryPoints: Object.fromEntries(present),
      outdir: 'dist',
      bundle: true,
      format: 'esm',
      target: 'es2022',
      external: ['node:*'],
      logLevel: 'warning',
      lineLimit: LINE_LIMIT,
      ...options,
      write: false,
    })
    .catch(() => {
      throw new ToolError(`Could not bundle ${Object.values(entries).join(' and ')}.`);
    });
  return outputFiles.map(({ path, text }) => {
    replaceFile(path, rejoinStrings(finish(text)), text.startsWith('#!') ? 0o755 : 0o644);
    return relative('.', path).replaceAll('\\', '/');
  });
}

/** Drops the whitespace of a file, unless that would take with it a comment for the user's bundler. */
const squeeze = (/** @type {string} */ text) =>
  text.includes('webpackIgnore')
    ? text
    : esbuild.transformSync(text, { minifyWhitespace: true, lineLimit: LINE_LIMIT }).code;

/** The image decoders keep their names, which their own scripts spell out and users' bundlers follow. */
const DECODERS = [
  'jpeg/codec/dec/mozjpeg_dec.wasm',
  'png/codec/pkg/squoosh_png_bg.wasm',
  'webp/codec/dec/webp_dec.wasm',
];

/**
 * CommonJS can be loaded without an import that a bundler would follow. `ws` is told not to look for its native addons.
 * @type {esbuild.BuildOptions}
 */
const SOCKET_OPTIONS = {
  platform: 'node',
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  external: ['bufferutil', 'utf-8-validate'],
  define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  minifySyntax: true,
};

/** The library and its workers. Chunks stand beside the entry points, so `import.meta.url` is in dist/ for all. */
export async function buildLibrary() {
  // A page needs one request before it can start its worker. The engine takes its error class from there.
  const builtData = useBuilt('src/api/readers.js', './data.js');
  await bundle(
    { index: 'src/index.ts' },
    { minify: true, plugins: [useBuilt('src/engine/entry.js', './engine.js'), builtData] },
  );
  const options = { minifyIdentifiers: true, minifySyntax: true, splitting: true, chunkNames: '[name]-[hash]' };
  const plugins = [useBuilt('src/base/errors.js', './index.js')];
  const written = await bundle({ engine: 'src/engine/entry.ts' }, { ...options, plugins }, squeeze);
  const builtIndex = useBuilt('src/index.js', './index.js');
  const besideIndex = [...plugins, builtIndex, useBuilt('src/api/model.js', './index.js')];
  await bundle(
    { checkpoints: 'src/api/checkpoints/index.ts', privacy: 'src/api/budgets.ts' },
    { minify: true, plugins: besideIndex },
  );
  // These three share code that they do not export.
  const onData = {
    data: 'src/data/index.ts',
    federation: 'src/federation/index.ts',
    coordinator: 'src/federation/server/index.ts',
  };
  const builtParts = [
    useBuilt('src/api/budgets.js', './privacy.js'),
    useBuilt('src/federation/node-socket.js', './socket.cjs'),
  ];
  written.push(...(await bundle(onData, { ...options, plugins: [...besideIndex, ...builtParts] }, squeeze)));
  await bundle({ socket: 'src/federation/node-socket.ts' }, SOCKET_OPTIONS);
  for (const file of DECODERS) replaceFile(`dist/${basename(file)}`, readFileSync(`node_modules/@jsquash/${file}`));
  removeStaleModules(DECODERS.map((file) => basename(file)));
  // Each worker is one file, because bundlers copy it without following its imports.
  await bundle(
    {
      worker: 'src/worker/main.ts',
      helper: 'src/backends/wasm/helper.ts',
      'draft-worker': 'src/data/image/draft-worker.ts',
    },
    { minify: true },
  );
  await bundle({ detector: 'src/data/detector.ts' }, { minify: true });
  for (const chunk of findFiles('dist', /^dist\/[^/]+-[A-Z0-9]{8}\.js$/)) {
    if (!written.includes(chunk)) rmSync(chunk, { force: true });
  }
}

export async function buildCommandLine() {
  const plugins = [
    useBuilt('src/index.js', './index.js'),
    useBuilt('src/base/errors.js', './index.js'),
    useBuilt('src/data/index.js', './data.js'),
    useBuilt('src/api/budgets.js', './privacy.js'),
    useBuilt('src/federation/index.js', './federation.js'),
    useBuilt('src/federation/server/index.js', './coordinator.js'),
  ];
  await bundle({ cli: 'src/cli/main.ts' }, { platform: 'node', plugins });
}

export async function buildDeclarations() {
  // tsc trusts its record of the last build, even where the files have gone.
  if (!existsSync('dist/types/src/index.d.ts')) rmSync('build/types.tsbuildinfo', { force: true });
  const tsc = [process.execPath, 'node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json'];
  if (!(await run(tsc, { stdio: ['ignore', 2, 2] }))) throw new ToolError('Could not write the declarations.');
}
