// Installs what is missing, builds, and serves the studio.

import { build, productTargets } from './build/targets.mjs';
import { main } from './process.mjs';

await main(async () => {
  await build(productTargets().filter((name) => name !== 'types'));
  // In this process, so that whatever stops npm stops the server too.
  await import('../studio/serve.mjs');
});
