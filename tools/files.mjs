// Finds and writes files in the checkout. Paths are relative to its root, with forward slashes.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * The files under `folder` whose path matches, in a stable order. A missing folder has none.
 * @param {string} folder
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function findFiles(folder, pattern) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules')
    .flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return findFiles(path, pattern);
      return pattern.test(path) ? [path] : [];
    })
    .sort();
}

/**
 * Replaces a file in one step, so that no reader sees half of it. An unchanged file is left alone.
 * @param {string} path
 * @param {string | Uint8Array} contents
 * @param {number} [mode]
 */
export function replaceFile(path, contents, mode) {
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(contents))) return;
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, contents, { mode });
  renameSync(draft, path);
}
