// Lists which of the project's files include or import which, counting lazy imports and those of types alone.

import { posix } from 'node:path';

import ts from 'typescript';

/** @typedef {{ from: string, line: number, name: string, to: string }} Import `name` is as the file spells it. */

/**
 * What a file names, each with its offset in the text.
 * @param {string} file
 * @param {string} text
 */
function namesIn(file, text) {
  if (/\.tsx?$/.test(file)) return ts.preProcessFile(text).importedFiles;
  const includes = text.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)/gm);
  return Array.from(includes, ({ 1: fileName, index: pos }) => ({ fileName, pos }));
}

/**
 * The files that a name may stand for.
 * @param {string} from
 * @param {string} name
 * @param {Record<string, string[]>} aliases
 */
function candidates(from, name, aliases) {
  const beside = posix.join(posix.dirname(from), name);
  if (!/\.tsx?$/.test(from)) return [beside, `core/${name}`];
  if (Object.hasOwn(aliases, name)) return aliases[name].map((path) => posix.normalize(path));
  return name.startsWith('.') ? [...['.ts', '.tsx', '.d.ts'].map((to) => beside.replace(/\.js$/, to)), beside] : [];
}

/**
 * @param {Map<string, string>} sources The text of each file to read.
 * @param {Record<string, string[]>} aliases The `paths` of tsconfig.json.
 * @param {(path: string) => boolean} exists
 * @returns {Import[]}
 */
export function importsOf(sources, aliases, exists) {
  return [...sources].flatMap(([from, text]) =>
    namesIn(from, text).flatMap(({ fileName: name, pos }) => {
      const to = candidates(from, name, aliases).find(exists);
      return to ? [{ from, line: text.slice(0, pos).split('\n').length, name, to }] : [];
    }),
  );
}
