// A static file server on loopback, for tests that need a page.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

import * as esbuild from 'esbuild';

import { root } from '../../tools/files.mjs';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.ts': 'text/javascript',
  '.wasm': 'application/wasm',
};
const BLANK_PAGE = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>Test</title>';

/** A TypeScript module and all that it imports, as the text of one ES module. */
export async function bundle(file) {
  const options = { bundle: true, format: 'esm', external: ['node:*'], write: false, logLevel: 'error' };
  const { outputFiles } = await esbuild.build({ entryPoints: [file], ...options });
  return outputFiles[0].text;
}

/**
 * Serves `folder` (the checkout by default) on a free port, and gives `{ url, requests, close }`.
 * A `.ts` file is bundled on request, and `/` is a blank page where there is no index.html.
 * `mounts` serves other folders, as in `{ '/mnist': path }`. `cors` lets other origins load the files, and `isolated`
 * makes the pages cross-origin isolated. `requests` lists the paths asked for.
 */
export async function serve({ folder = root, mounts = {}, cors = false, isolated = false, headers = {} } = {}) {
  const shared = {
    ...(cors && { 'Access-Control-Allow-Origin': '*' }),
    ...(isolated && { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' }),
    ...headers,
  };
  const requests = [];

  async function load(path) {
    const mount = Object.keys(mounts).find((prefix) => path.startsWith(`${prefix}/`));
    const file = mount ? join(mounts[mount], path.slice(mount.length)) : join(folder, path);
    if (path === '/index.html') return readFile(file).catch(() => BLANK_PAGE);
    return extname(file) === '.ts' ? bundle(file) : readFile(file);
  }

  const server = createServer(async (request, response) => {
    // Parsing resolves "..", and the path is not decoded afterwards, so it stays inside the folder.
    const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    requests.push(path);
    try {
      const body = await load(path);
      response.writeHead(200, { ...shared, 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream' });
      response.end(body);
    } catch (error) {
      response.writeHead(404, { ...shared, 'Content-Type': 'text/plain' }).end(error.message);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
