// Builds the package into dist/, or only the named targets: node tools/build.mjs [TARGET...]

import { parseArgs } from 'node:util';

import { build, productTargets } from './build/targets.mjs';
import { main } from './process.mjs';

await main(async () => {
  const { positionals } = parseArgs({ allowPositionals: true });
  await build(positionals.length > 0 ? positionals : productTargets());
});
