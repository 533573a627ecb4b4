// The table that the loading benchmark reads: 14 columns of numbers, 5 of categories and a target, with gaps.

import { closeSync, openSync, writeSync } from 'node:fs';

const WORDS = ['north', 'south', 'east', 'west', 'centre', 'coast', 'hills', 'islands'];
const BATCH_ROWS = 10_000;

/**
 * @param {string} path @param {number} rows
 * @param {boolean} [isQuoted] Whether words stand in quotes, as R writes them.
 */
export function writeTable(path, rows, isQuoted = false) {
  let state = 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const word = (/** @type {string} */ text) => (isQuoted ? `"${text}"` : text);
  const columns = [
    ...Array.from({ length: 8 }, (_, i) => () => (random() * 10 ** (i % 4)).toFixed(4)),
    ...Array.from({ length: 2 }, () => () => String(random())),
    ...Array.from({ length: 4 }, () => () => String(Math.floor(random() * 5000))),
    ...[2, 3, 4, 5, 8].map((count) => () => word(WORDS[Math.floor(random() * count)])),
  ];
  const row = () =>
    `${columns.map((cell) => (random() < 0.02 ? '' : cell())).join()},${word(random() < 0.4 ? 'yes' : 'no')}\n`;
  const file = openSync(path, 'w');
  writeSync(file, `${columns.map((_, i) => `c${i}`).join()},target\n`);
  for (let done = 0; done < rows; done += BATCH_ROWS) {
    writeSync(file, Array.from({ length: Math.min(BATCH_ROWS, rows - done) }, row).join(''));
  }
  closeSync(file);
}
