// Loads those of the studio's TypeScript modules that need no page into Node, against the built library.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { build } from 'esbuild';

import { root } from '../../tools/files.mjs';

/** All that the named files of one project export. */
export async function importProject(kind, names) {
  const library = { path: pathToFileURL(join(root, 'dist/index.js')).href, external: true };
  const { outputFiles } = await build({
    stdin: {
      contents: names.map((name) => `export * from './${name}.ts';`).join('\n'),
      resolveDir: join(root, 'studio/projects', kind),
    },
    bundle: true,
    format: 'esm',
    write: false,
    plugins: [{ name: 'library', setup: ({ onResolve }) => onResolve({ filter: /^homegrad$/ }, () => library) }],
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);
}
