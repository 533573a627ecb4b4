// A static file server on loopback, for the studio, the benchmark and the tests.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

import { root } from './files.mjs';

/** @type {Record<string, string | undefined>} */
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.ts': 'text/javascript',
  '.txt': 'text/plain; charset=utf-8',
  '.wasm': 'application/wasm',
};
const BLANK_PAGE = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>homegrad</title>';
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/**
 * @typedef {object} ServerOptions
 * @property {string} [folder] What `/` serves: the checkout by default. With no index.html, `/` is a blank page.
 * @property {Record<string, string>} [mounts] Other folders, as in `{ '/mnist': path }`.
 * @property {number} [port] A free one by default. A taken one rejects with the code EADDRINUSE.
 * @property {boolean} [cors] Lets other origins load the files.
 * @property {boolean} [isolated] Makes the pages cross-origin isolated.
 * @property {Record<string, string>} [headers]
 * @property {(file: string) => Promise<string | Uint8Array>} [read]
 */

/**
 * Starts a server. Its `requests` lists the paths asked for.
 * @param {ServerOptions} options
 */
export async function serve({ folder = root, mounts = {}, port = 0, read = readFile, ...options } = {}) {
  const headers = {
    'Cache-Control': 'no-cache',
    ...(options.cors && { 'Access-Control-Allow-Origin': '*' }),
    ...(options.isolated && ISOLATION),
    ...options.headers,
  };
  /** @type {string[]} */
  const requests = [];

  /** @param {string} path */
  function load(path) {
    const mount = Object.keys(mounts).find((prefix) => path.startsWith(`${prefix}/`));
    const body = read(mount ? join(mounts[mount], path.slice(mount.length)) : join(folder, path));
    return path === '/index.html' ? body.catch(() => BLANK_PAGE) : body;
  }

  const server = createServer(async (request, response) => {
    try {
      // Parsing resolves "..", and the path is not decoded afterwards, so it stays inside the folder.
      const path = new URL(request.url ?? '/', 'http://localhost').pathname.replace(/\/$/, '/index.html');
      requests.push(path);
      const body = await load(path);
      response.writeHead(200, { ...headers, 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream' });
      response.end(body);
    } catch {
      response.writeHead(404, { ...headers, 'Content-Type': 'text/plain' }).end('Not found');
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
