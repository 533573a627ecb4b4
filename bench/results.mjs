// The file that keeps results between runs, so that one suite or one case can be run again alone.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

const VERSION = 1;

/**
 * @typedef {import('./report.mjs').Result} Result
 * @typedef {{ version: number, machine: import('./report.mjs').Machine, cases: Record<string, Result[]> }} Results
 * @typedef {{ name: string, title: string, results: Result[], conclusion?: string }} Section
 */

/** @param {string} suite @param {import('./suites/suite.mjs').Case} which */
export const keyOf = (suite, { model, backend }) => `${suite}/${model}/${backend}`;

/** @param {string} path @returns {Results} */
export function readResults(path) {
  if (!existsSync(path)) throw new Error(`there are no results in ${path}; run the benchmark first`);
  try {
    const results = JSON.parse(readFileSync(path, 'utf8'));
    if (results.version === VERSION && results.machine && results.cases) return results;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
  }
  throw new Error(`${path} does not hold this benchmark's results; delete it, or name another file with --results`);
}

/** The results to add to. Figures from two machines never mix. @param {string} path @param {Results['machine']} machine */
export function resumeResults(path, machine) {
  const results = existsSync(path) ? readResults(path) : { version: VERSION, machine, cases: {} };
  if (isDeepStrictEqual(results.machine, machine)) return results;
  throw new Error(`${path} is from another machine, browser or peer; delete it, or name another file with --results`);
}

/** @param {string} path @param {Results} results */
export function writeResults(path, results) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.part`, JSON.stringify(results, null, 1));
  renameSync(`${path}.part`, path);
}

/**
 * The results in the suites' own order, whatever order they were measured in.
 * @param {Results} results @param {Record<string, Pick<import('./suites/suite.mjs').Suite, 'title' | 'cases' | 'conclude'>>} suites
 * @returns {Section[]}
 */
export function sectionsOf({ cases }, suites) {
  return Object.entries(suites)
    .map(([name, suite]) => {
      const results = suite.cases.flatMap((which) => cases[keyOf(name, which)] ?? []);
      return { name, title: suite.title, results, conclusion: suite.conclude?.(results) };
    })
    .filter(({ results }) => results.length > 0);
}
