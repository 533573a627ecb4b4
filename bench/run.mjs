// The benchmark's command line. `npm run bench -- --help` lists the options.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

import { root } from '../tools/files.mjs';
import { Harness } from './harness.mjs';
import { drawChart } from './chart.mjs';
import { reasonOf } from './timing.mjs';
import { compare, describeRun, describeMachine } from './report.mjs';
import { keyOf, readResults, resumeResults, sectionsOf, writeResults } from './results.mjs';
import { SUITES } from './suites/index.mjs';
import { markdownTables } from './tables.mjs';
import { BACKENDS, FRAMEWORKS, WORKLOADS } from './workloads.mjs';

const DEFAULTS = { rounds: '5', 'round-ms': '250', 'budget-ms': '1500', 'limit-ms': '15000' };
const HELP = `Usage: npm run bench -- [options]

  --suite A,B     of ${Object.keys(SUITES).join(', ')}
  --backend A,B   of ${BACKENDS.join(', ')}
  --model A,B     of ${Object.keys(WORKLOADS).join(', ')}
  --only A,B      of ${Object.keys(FRAMEWORKS).join(', ')}; homegrad always runs
  --rounds N      timed rounds for each framework, whose median counts (default: ${DEFAULTS.rounds})
  --round-ms N    about how long a round lasts (default: ${DEFAULTS['round-ms']})
  --budget-ms N   a peer takes no more turns after this much timed work (default: ${DEFAULTS['budget-ms']})
  --limit-ms N    a peer is stopped when one of its first rounds lasts this long (default: ${DEFAULTS['limit-ms']})
  --results FILE  the JSON file that results merge into (default: build/bench-results.json)
  --chart FILE    where --report draws the chart (default: docs/images/benchmark.svg)
  --report        measure nothing: print the file's results as Markdown, and draw the chart

A run with no filter ends with the report. The exit code is 1 if a target is missed, and 2 if a case or the run fails.`;

function readOptions() {
  const text = /** @type {const} */ ({ type: 'string' });
  const { values } = parseArgs({
    options: {
      suite: text,
      backend: text,
      model: text,
      only: text,
      rounds: text,
      'round-ms': text,
      'budget-ms': text,
      'limit-ms': text,
      results: { ...text, default: join(root, 'build/bench-results.json') },
      chart: { ...text, default: join(root, 'docs/images/benchmark.svg') },
      report: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  /** @param {'suite' | 'backend' | 'model' | 'only'} flag @param {string[]} known */
  const subset = (flag, known) => {
    const chosen = values[flag]?.split(',') ?? known;
    if (chosen.every((name) => known.includes(name))) return chosen;
    throw new Error(`--${flag} expects some of ${known.join(', ')} but got ${values[flag]}`);
  };
  /** @param {keyof typeof DEFAULTS} flag */
  const positive = (flag) => {
    const value = values[flag] ?? DEFAULTS[flag];
    if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
    throw new Error(`--${flag} expects a positive whole number but got ${value}`);
  };
  const [backends, models] = [subset('backend', BACKENDS), subset('model', Object.keys(WORKLOADS))];
  const cases = subset('suite', Object.keys(SUITES))
    .flatMap((suite) => SUITES[suite].cases.map((which) => ({ suite, which })))
    .filter(({ which }) => backends.includes(which.backend) && (!values.model || models.includes(which.model)));
  if (cases.length === 0) throw new Error('no suite has such a case; widen --suite, --model or --backend');
  return {
    ...values,
    cases,
    isWhole: !(values.suite ?? values.backend ?? values.model ?? values.only),
    frameworks: ['homegrad', ...subset('only', Object.keys(FRAMEWORKS))],
    length: {
      rounds: positive('rounds'),
      roundMs: positive('round-ms'),
      budgetMs: positive('budget-ms'),
      limitMs: positive('limit-ms'),
    },
  };
}

/** Saves after each case, and goes on after one that fails. @param {Harness} harness @param {ReturnType<typeof readOptions>} options */
async function measure(harness, { cases, frameworks, length, results: path }) {
  const saved = resumeResults(path, await harness.survey());
  console.log(describeMachine(saved.machine));
  const measured = [];
  for (const { suite, which } of cases) {
    const began = performance.now();
    const results = await SUITES[suite]
      .measure({ harness, frameworks, length }, which)
      .catch((error) => [compare({ ...which, unit: 'ms', figures: [], failure: reasonOf(error) })]);
    await harness.clear();
    saved.cases[keyOf(suite, which)] = results;
    writeResults(path, saved);
    const seconds = Math.round((performance.now() - began) / 1000);
    console.log(`\n[${suite}, ${seconds} s] ${results.map(describeRun).join('\n')}`);
    measured.push(...results);
  }
  return measured;
}

/** @param {ReturnType<typeof readOptions>} options */
function report({ results: path, chart }) {
  const saved = readResults(path);
  const sections = sectionsOf(saved, SUITES);
  console.log(`\n${markdownTables(sections, saved.machine)}`);
  const svg = drawChart(sections, saved.machine);
  if (svg) writeFileSync(chart, svg);
  return sections.flatMap(({ results }) => results);
}

/** @param {import('./report.mjs').Result[]} results */
const exitCodeOf = (results) =>
  results.some(({ failure }) => failure) ? 2 : results.some(({ met }) => met === false) ? 1 : 0;

async function main() {
  const options = readOptions();
  if (options.help) return console.log(HELP);
  if (options.report) return void (process.exitCode = exitCodeOf(report(options)));
  const harness = await Harness.open({ fashion: options.cases.some(({ which }) => which.model === 'fashion') });
  process.exitCode = exitCodeOf(await measure(harness, options).finally(() => harness.close()));
  if (options.isWhole) report(options);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
