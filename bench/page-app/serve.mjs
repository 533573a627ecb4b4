// Installs what is missing, builds the benchmark page, and serves it on loopback. PORT chooses the port.
//   node bench/page-app/serve.mjs [--no-build] [--no-serve]

import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';

import { build } from '../../tools/build/targets.mjs';
import { main, ToolError } from '../../tools/process.mjs';
import { serve } from '../../tools/server.mjs';
import { installNpmPackages } from '../../tools/setup/packages.mjs';

const FOLDER = 'build/bench-page';

await main(async () => {
  const { values } = parseArgs({ options: { 'no-build': { type: 'boolean' }, 'no-serve': { type: 'boolean' } } });
  await installNpmPackages();
  await installNpmPackages('bench');
  if (!values['no-build']) await build(['library', 'training', 'data', 'tools']);
  rmSync(FOLDER, { recursive: true, force: true });
  // It needs the npm packages, which may have only just been installed.
  await (await import('./build.mjs')).buildPage(FOLDER);
  console.log(`The page is in ${FOLDER}/, which any static host can carry.`);
  if (values['no-serve']) return;
  const { PORT = '0' } = process.env;
  const { url } = await serve({ folder: FOLDER, port: Number(PORT) }).catch((error) => {
    throw new ToolError(`Cannot listen on PORT=${PORT} (${error.code}). Choose another.`);
  });
  console.log(`The benchmark is at ${url}/ (Ctrl-C stops it)`);
});
