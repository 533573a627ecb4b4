// Installs what is missing, builds, and runs `homegrad studio`. PORT chooses the port, as --port does.

import { build, productTargets } from './build/targets.mjs';
import { main } from './process.mjs';

await main(async () => {
  await build(productTargets().filter((name) => name !== 'types'));
  const { PORT } = process.env;
  process.argv.splice(2, 0, 'studio', ...(PORT ? ['--port', PORT] : []));
  // In this process, so that whatever stops npm stops the server too.
  await import(new URL('../dist/cli.js', import.meta.url).href);
});
