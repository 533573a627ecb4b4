// From a CSV file through training to the score, in Node: against pandas and scikit-learn on many rows, and against a
// quarter of the rows or of the columns, which should cost a quarter.

import { writeTable, writeWideTable } from '../loading/file.mjs';
import { HOMEGRAD, peer, runLanes } from '../loading/lanes.mjs';
import { compare } from '../report.mjs';
import { casesOf } from './suite.mjs';

const [ROWS, COLUMNS, WIDE_ROWS] = [1_000_000, 4000, 1000];
/** "Linear" allows for a few more epochs, and for caches. */
const LINEAR = 0.8;

/** @type {Record<string, (path: string, share: number) => void>} */
const TABLES = {
  '1M rows': (path, share) => writeTable(path, ROWS * share),
  '4,000 columns': (path, share) => writeWideTable(path, WIDE_ROWS, COLUMNS * share),
};

/** @type {import('./suite.mjs').Suite} */
export const scale = {
  title: 'A table from its file to its score',
  cases: casesOf(Object.keys(TABLES), ['wasm']),
  async measure(_, which) {
    const write = TABLES[which.model];
    const lanes = which.model === '1M rows' ? [HOMEGRAD, await peer()] : [HOMEGRAD];
    const whole = runLanes(lanes, (path) => write(path, 1), 'score');
    const quarter = runLanes([HOMEGRAD], (path) => write(path, 1 / 4), 'score');
    /** @param {string} key @param {string} unit */
    const growth = (key, unit) => {
      const figures = [whole(key)[0], { name: 'A quarter of it, times 4', value: 4 * quarter(key)[0].value }];
      return compare({ ...which, model: `${which.model}, growth`, unit, figures, target: LINEAR });
    };
    const rivals = lanes.length > 1 ? [compare({ ...which, unit: 'ms', figures: whole('ms'), target: 1 })] : [];
    return [...rivals, growth('ms', 'ms'), growth('megabytes', 'MB')];
  },
};
