// The static server, taught to bundle TypeScript on request so that a test page can import the library's internals.

import { readFile } from 'node:fs/promises';

import * as esbuild from 'esbuild';

import { serve as serveFiles } from '../../tools/server.mjs';

/** A TypeScript module and all that it imports, as the text of one ES module. */
export async function bundle(file) {
  const options = { bundle: true, format: 'esm', external: ['node:*'], write: false, logLevel: 'error' };
  const { outputFiles } = await esbuild.build({ entryPoints: [file], ...options });
  return outputFiles[0].text;
}

/** Takes the options in tools/server.mjs, and gives `{ url, requests, close }`. */
export const serve = (options) =>
  serveFiles({ read: (file) => (file.endsWith('.ts') ? bundle(file) : readFile(file)), ...options });
