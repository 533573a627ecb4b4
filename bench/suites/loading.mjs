// From a CSV file to encoded rows in Node, against pandas and scikit-learn. Each run is a new process.

import { writeTable } from '../loading/file.mjs';
import { HOMEGRAD, peer, runLanes } from '../loading/lanes.mjs';
import { compare } from '../report.mjs';
import { casesOf } from './suite.mjs';

/** @type {Record<string, [rows: number, isQuoted: boolean]>} */
const TABLES = { '250k rows': [250_000, false], '1M rows': [1_000_000, false], '1M rows, quoted': [1_000_000, true] };
const [TARGET, MOST_MEGABYTES] = [1, 1000];

/** @type {import('./suite.mjs').Suite} */
export const loading = {
  title: 'Loading a table of 20 columns',
  cases: casesOf(Object.keys(TABLES), ['wasm']),
  async measure(_, which) {
    const figuresOf = runLanes([HOMEGRAD, await peer()], (path) => writeTable(path, ...TABLES[which.model]), 'encode');
    const memory = compare({ ...which, unit: 'MB', figures: figuresOf('megabytes') });
    return [
      compare({ ...which, unit: 'ms', figures: figuresOf('ms'), target: TARGET }),
      { ...memory, limit: MOST_MEGABYTES, met: memory.figures[0].value < MOST_MEGABYTES },
    ];
  },
};
