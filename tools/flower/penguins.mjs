// The demonstration's task, and its data dealt so that neither site has seen every species.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../files.mjs';

/** @type {import('homegrad/federation').Task} */
export const task = JSON.parse(readFileSync(join(root, 'integrations/flower/penguins.json'), 'utf8'));

/** Biscoe has no Chinstraps, and the other islands have no Gentoos. Every fifth bird is kept for the final test. */
export function dealPenguins(participants = 3) {
  const [header, ...rows] = readFileSync(join(root, 'dist/studio/samples/penguins.csv'), 'utf8').trim().split('\n');
  const table = (/** @type {string[]} */ lines) => [header, ...lines, ''].join('\n');
  const kept = rows.filter((_, i) => i % 5 > 0);
  const sites = [true, false].map((isBiscoe) => {
    const own = kept.filter((row) => row.includes(',Biscoe,') === isBiscoe);
    return Array.from({ length: participants }, (_, k) => table(own.filter((_, i) => i % participants === k)));
  });
  return { sites, test: table(rows.filter((_, i) => i % 5 === 0)) };
}
