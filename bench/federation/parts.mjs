// Bundles and loads internals.ts.

import { join } from 'node:path';

import { loadInternals } from '../internals.mjs';

/** @param {string} folder Where the bundle is written. @returns {Promise<typeof import('./internals.js')>} */
export const loadParts = (folder) => loadInternals('bench/federation/internals.ts', join(folder, 'internals.mjs'));
