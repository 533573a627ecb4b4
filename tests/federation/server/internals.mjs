// The server's own parts, which the package does not export, so that tests can give them small limits.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import * as esbuild from 'esbuild';

import { root } from '../../../tools/files.mjs';
import { scratchFolder } from '../../support/scratch.mjs';

const PARTS = [
  ...['address', 'limits', 'server', 'sockets', 'store'].map((name) => `federation/server/${name}`),
  ...['federation/connect', 'cli/federation/membership', 'cli/federation/qr'],
];
const contents = PARTS.map((part) => `export * from './${part}.js';`);
const outfile = join(scratchFolder(), 'internals.mjs');

await esbuild.build({
  stdin: { contents: contents.join('\n'), resolveDir: join(root, 'src') },
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  // It finds the built files as a script in dist/ does.
  define: { 'import.meta.url': JSON.stringify(pathToFileURL(join(root, 'dist/internals.js')).href) },
  banner: { js: `const require = process.getBuiltinModule('node:module').createRequire(${JSON.stringify(outfile)});` },
});

export const {
  Address,
  connect,
  earlierBudgetOf,
  FolderStore,
  identityOf,
  LIMITS,
  qrCode,
  socketAddress,
  Sockets,
  WebServer,
} = await import(pathToFileURL(outfile).href);
