// Serves the built studio and MNIST on loopback, and prints the address. PORT chooses the port.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { mnistFolder } from '../tools/datasets.mjs';
import { root } from '../tools/files.mjs';
import { serve } from '../tools/server.mjs';

const DEFAULT_PORT = 8028;
const DIST = join(root, 'dist');
const REDIRECT =
  '<!doctype html><link rel="icon" href="studio/icon.svg"><meta http-equiv="refresh" content="0; url=studio/">';
/** As a header, the policy binds the worker too, which is where the data is. */
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'";

/** @param {number} port */
const serveStudio = (port) =>
  serve({
    port,
    folder: DIST,
    mounts: { '/studio/mnist': mnistFolder() },
    headers: { 'Content-Security-Policy': POLICY },
    read: async (file) => (file === join(DIST, 'index.html') ? REDIRECT : readFile(file)),
  });

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(1);
}

if (!existsSync(join(DIST, 'studio/index.html')) || !existsSync(mnistFolder())) {
  stop('The studio is not built, or MNIST is not installed. Run "npm start", which does both.');
}
const { PORT } = process.env;
const { url } = await (PORT
  ? serveStudio(Number(PORT)).catch((error) => stop(`Cannot listen on PORT=${PORT} (${error.code}). Choose another.`))
  : serveStudio(DEFAULT_PORT).catch(() => serveStudio(0)));
console.log(`homegrad is at ${url}/studio/ (Ctrl-C stops it)`);
