// The files of the unpacked archive, seen from a bundle in its app folder.

import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

/** @param {string} path */
export const carried = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @type {import('../data.mjs').ReadFile} */
export const readCarried = async (set, file) => new Blob([await readFile(carried(`${set}/${file}`))]);
