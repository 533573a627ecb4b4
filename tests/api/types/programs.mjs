// Finds the programs in a checkout's docs and examples, and type-checks them against this package's declarations.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import ts from 'typescript';

import { root } from '../../../tools/files.mjs';

const OPTIONS = {
  strict: true,
  noEmit: true,
  allowJs: true,
  checkJs: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  types: ['node'],
  typeRoots: [join(root, 'node_modules/@types')],
};

const filesIn = (checkout, folder, suffix) =>
  readdirSync(join(checkout, folder), { recursive: true })
    .filter((name) => name.endsWith(suffix))
    .map((name) => join(folder, name));

/** Each program's text by its path. A block of a page is `<page>.<number>.ts`, and keeps the page's line numbers. */
export function programsOf(checkout) {
  const read = (path) => readFileSync(join(checkout, path), 'utf8');
  const programs = new Map(filesIn(checkout, 'examples', '.mjs').map((path) => [path, read(path)]));
  for (const page of ['README.md', 'examples/README.md', ...filesIn(checkout, 'docs', '.md')]) {
    const text = read(page);
    for (const [count, { 1: code, index }] of [...text.matchAll(/^ *```[jt]s\n(.*?)^ *```/gms)].entries()) {
      const blankLines = text.slice(0, index).replace(/.+/g, '');
      if (!code.startsWith('// TensorFlow.js')) programs.set(`${page}.${count}.ts`, `${blankLines}\n${code}`);
    }
  }
  return programs;
}

/** What tsc says of the programs and the files, as if they stood in this package. It is empty if they pass. */
export function typeErrors(programs, files = []) {
  const texts = new Map([...programs].map(([path, text]) => [join(root, path), text]));
  const host = ts.createCompilerHost(OPTIONS);
  host.readFile = (path) => texts.get(path) ?? ts.sys.readFile(path);
  host.fileExists = (path) => texts.has(path) || ts.sys.fileExists(path);
  const roots = [...texts.keys(), join(root, 'tests/api/types/free-names.d.ts'), ...files];
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(ts.createProgram(roots, OPTIONS, host)), host);
}
