// Rewrites the types, tables and reference pages that are made from declarations, for all subjects or the named ones:
//   node tools/generate.mjs [SUBJECT...]

import { parseArgs } from 'node:util';

import { build } from './build/targets.mjs';
import { replaceFile } from './files.mjs';
import { main } from './process.mjs';

await main(async () => {
  const { positionals } = parseArgs({ allowPositionals: true });
  await build(['describe']);
  // This imports Prettier, which a bare clone did not have until now.
  const { generatedFiles } = await import('./generate/files.mjs');
  for await (const file of generatedFiles(positionals.length > 0 ? positionals : undefined)) replaceFile(...file);
});
