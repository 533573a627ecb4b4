// The runs that tests/engine/reference/make.py wrote.

import { readdirSync, readFileSync } from 'node:fs';

/** Pairs of a name and a run. */
export function readRuns(part) {
  const folder = new URL(`../reference/${part}/`, import.meta.url);
  return readdirSync(folder).map((file) => [file.slice(0, -5), JSON.parse(readFileSync(new URL(file, folder)))]);
}
