// Builds the package into dist/, or only the named targets: node tools/build.mjs [--keep-going] [TARGET...]

import { parseArgs } from 'node:util';

import { build, productTargets } from './build/targets.mjs';
import { main } from './process.mjs';

await main(async () => {
  const { values, positionals } = parseArgs({ options: { 'keep-going': { type: 'boolean' } }, allowPositionals: true });
  await build(positionals.length > 0 ? positionals : productTargets(), { keepGoing: values['keep-going'] });
});
