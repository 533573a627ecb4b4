// Runs homegrad and its peer on a table, in turns and each time in a new process.

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../../tools/files.mjs';
import { findPython } from '../python.mjs';
import { median } from '../timing.mjs';

const ROUNDS = 3;

/** @typedef {{ name: string, program: string, script: string }} Lane */

/** @type {Lane} */
export const HOMEGRAD = { name: 'homegrad', program: process.execPath, script: 'homegrad.mjs' };

/** @returns {Promise<Lane>} */
export const peer = async () => ({
  name: 'pandas, scikit-learn',
  program: await findPython(['pandas', 'scikit-learn'], 'pandas, sklearn'),
  script: 'peer.py',
});

/**
 * Gives a function from a key of what the scripts print to each lane's median.
 * @param {Lane[]} lanes @param {(path: string) => void} write @param {'encode' | 'score'} goal
 */
export function runLanes(lanes, write, goal) {
  const path = join(root, 'build/bench/loading.csv');
  mkdirSync(join(root, 'build/bench'), { recursive: true });
  write(path);
  /** @param {Lane} lane @returns {Record<string, number>} */
  const run = ({ program, script }) =>
    JSON.parse(execFileSync(program, [join(root, 'bench/loading', script), path, goal], { encoding: 'utf8' }));
  try {
    const rounds = Array.from({ length: ROUNDS }, () => lanes.map(run));
    return (/** @type {string} */ key) =>
      lanes.map(({ name }, i) => ({ name, value: median(rounds.map((round) => round[i][key])) }));
  } finally {
    rmSync(path);
  }
}
