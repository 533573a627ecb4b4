// Secure aggregation is not exported, so tests bundle it from its source, to load the built wasm module.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { build } from 'esbuild';

import { root } from '../../../tools/files.mjs';

/** A URL from which Node or a page can import it. `library` is where that one finds dist/index.js. */
export async function secureUrl(library = pathToFileURL(join(root, 'dist/index.js')).href) {
  const { outputFiles } = await build({
    entryPoints: [join(root, 'src/federation/secure/index.ts')],
    bundle: true,
    format: 'esm',
    write: false,
    define: { 'import.meta.url': JSON.stringify(library) },
  });
  return `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`;
}

export const secure = await import(await secureUrl());
