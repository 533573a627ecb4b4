// The tables that the suites `loading` and `scale` read.

import { closeSync, openSync, writeSync } from 'node:fs';

const WORDS = ['north', 'south', 'east', 'west', 'centre', 'coast', 'hills', 'islands'];
const BATCH_ROWS = 10_000;

/** Lehmer's generator. */
const seeded =
  (state = 1) =>
  () =>
    (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;

/**
 * 14 columns of numbers and 5 of categories, with gaps, and a target whose odds depend on three of them.
 * @param {string} path @param {number} rows
 * @param {boolean} [isQuoted] Whether words stand in quotes, as R writes them.
 */
export function writeTable(path, rows, isQuoted = false) {
  const random = seeded();
  const word = (/** @type {string} */ text) => (isQuoted ? `"${text}"` : text);
  const columns = [
    ...Array.from({ length: 8 }, (_, i) => () => (random() * 10 ** (i % 4)).toFixed(4)),
    ...Array.from({ length: 2 }, () => () => String(random())),
    ...Array.from({ length: 4 }, () => () => String(Math.floor(random() * 5000))),
    ...[2, 3, 4, 5, 8].map((count) => () => word(WORDS[Math.floor(random() * count)])),
  ];
  write(path, rows, columns.length, () => {
    const cells = columns.map((cell) => (random() < 0.02 ? '' : cell()));
    const chance = Number(cells[0]) * Number(cells[4]) + (cells[14] === word('north') ? 0.3 : 0);
    return `${cells.join()},${word(random() < chance ? 'yes' : 'no')}\n`;
  });
}

/**
 * Columns of numbers, of which the first and the last decide the target.
 * @param {string} path @param {number} rows @param {number} columns
 */
export function writeWideTable(path, rows, columns) {
  const random = seeded();
  write(path, rows, columns, () => {
    const cells = Array.from({ length: columns }, random);
    return `${cells.map((cell) => cell.toFixed(4)).join()},${cells[0] > cells[columns - 1] ? 'yes' : 'no'}\n`;
  });
}

/** @param {string} path @param {number} rows @param {number} columns @param {() => string} row */
function write(path, rows, columns, row) {
  const file = openSync(path, 'w');
  writeSync(file, `${Array.from({ length: columns }, (_, i) => `c${i}`).join()},target\n`);
  for (let done = 0; done < rows; done += BATCH_ROWS) {
    writeSync(file, Array.from({ length: Math.min(BATCH_ROWS, rows - done) }, row).join(''));
  }
  closeSync(file);
}
