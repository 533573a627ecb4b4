// Checks the layers and looks for import cycles, and reports what concerns a PATH, or everything:
//   node tools/layers.mjs [PATH...]

import { existsSync, readFileSync } from 'node:fs';

import { findFiles } from './files.mjs';
import { layerProblems } from './lint/layers.mjs';
import { main, ToolError } from './process.mjs';
import { installNpmPackages } from './setup/packages.mjs';

await main(async () => {
  await installNpmPackages();
  // This imports TypeScript, which a bare clone did not have until now.
  const { importsOf } = await import('./lint/imports.mjs');
  const files = ['core', 'src', 'studio'].flatMap((folder) => findFiles(folder, /\.(h|cpp|inc|tsx?)$/));
  const sources = new Map(files.map((file) => [file, readFileSync(file, 'utf8')]));
  const { paths: aliases } = JSON.parse(readFileSync('tsconfig.json', 'utf8')).compilerOptions;
  const tests = findFiles('tests', /\.(h|cpp|mjs)$/);
  const paths = process.argv.slice(2);
  const problems = layerProblems([...files, ...tests], importsOf(sources, aliases, existsSync)).filter(
    (problem) => paths.length === 0 || paths.some((path) => problem.includes(path.replace(/^\.\/?/, ''))),
  );
  if (problems.length > 0) throw new ToolError(problems.join('\n'));
});
