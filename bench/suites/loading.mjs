// From a CSV file to encoded rows in Node, against pandas and scikit-learn. Each run is a new process.

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../../tools/files.mjs';
import { median } from '../timing.mjs';
import { writeTable } from '../loading/file.mjs';
import { findPython } from '../python.mjs';
import { compare } from '../report.mjs';
import { casesOf } from './suite.mjs';

/** @type {Record<string, [rows: number, isQuoted: boolean]>} */
const TABLES = { '250k rows': [250_000, false], '1M rows': [1_000_000, false], '1M rows, quoted': [1_000_000, true] };
const [ROUNDS, TARGET, MOST_MEGABYTES] = [3, 1 / 2, 1000];

/** @type {import('./suite.mjs').Suite} */
export const loading = {
  title: 'Loading a table of 20 columns',
  cases: casesOf(Object.keys(TABLES), ['wasm']),
  async measure(_, which) {
    const python = await findPython(['pandas', 'scikit-learn'], 'pandas, sklearn');
    const path = join(root, 'build/bench/loading.csv');
    mkdirSync(join(root, 'build/bench'), { recursive: true });
    writeTable(path, ...TABLES[which.model]);
    const lanes = [
      ['homegrad', process.execPath, 'homegrad.mjs'],
      ['pandas, scikit-learn', python, 'peer.py'],
    ].map(([name, program, script]) => ({ name, program, script, runs: /** @type {Record<string, number>[]} */ ([]) }));
    try {
      for (let round = 0; round < ROUNDS; round++) {
        for (const { program, script, runs } of lanes) {
          runs.push(
            JSON.parse(execFileSync(program, [join(root, 'bench/loading', script), path], { encoding: 'utf8' })),
          );
        }
      }
    } finally {
      rmSync(path);
    }
    const figuresOf = (/** @type {string} */ key) =>
      lanes.map(({ name, runs }) => ({ name, value: median(runs.map((run) => run[key])) }));
    const memory = compare({ ...which, unit: 'MB', figures: figuresOf('megabytes') });
    return [
      compare({ ...which, unit: 'ms', figures: figuresOf('ms'), target: TARGET }),
      { ...memory, limit: MOST_MEGABYTES, met: memory.figures[0].value < MOST_MEGABYTES },
    ];
  },
};
