// Installs what is missing, builds, and runs the benchmark. Arguments go to bench/run.mjs.

import { spawnSync } from 'node:child_process';

import { build, productTargets } from './build/targets.mjs';
import { main } from './process.mjs';
import { installBrowsers } from './setup/browsers.mjs';
import { installNpmPackages } from './setup/packages.mjs';

await main(async () => {
  await installBrowsers(['chromium']);
  await installNpmPackages('bench');
  await build(productTargets().filter((name) => name !== 'types'));
  const { status } = spawnSync(process.execPath, ['bench/run.mjs', ...process.argv.slice(2)], { stdio: 'inherit' });
  process.exitCode = status ?? 2;
});
