// Installs what is missing, builds, and serves the studio. Arguments go to the server.

import { build, productTargets } from './build/targets.mjs';
import { main, run } from './process.mjs';

await main(async () => {
  await build(productTargets().filter((name) => name !== 'types'));
  if (!(await run([process.execPath, 'studio/serve.mjs', ...process.argv.slice(2)]))) process.exitCode = 1;
});
