// Runs a load test in a process of its own.

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/**
 * @typedef {object} LoadTestFigures The first two are the coordinator's.
 * @property {number} peakMegabytes
 * @property {number} cpuSeconds
 * @property {number} updateMegabytes
 * @property {number} reconnections
 * @property {import('../../src/federation/index.js').RoundRecord[]} history
 */

export const ROUNDS = 3;

/** @param {number} participants @param {string[]} flags Of `homegrad federate`. @returns {Promise<LoadTestFigures>} */
export async function runLoadTest(participants, ...flags) {
  const args = [
    fileURLToPath(new URL('load-test.mjs', import.meta.url)),
    String(participants),
    String(ROUNDS),
    ...flags,
  ];
  return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
}
