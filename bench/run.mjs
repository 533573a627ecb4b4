// The benchmark's command line. `npm run bench -- --help` lists the options.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

import { root } from '../tools/files.mjs';
import { Harness } from './harness.mjs';
import { drawChart, drawPyTorchChart } from './chart.mjs';
import { reasonOf } from './timing.mjs';
import { compare, describeRun, describeMachine } from './report.mjs';
import { keyOf, readResults, resumeResults, sectionsOf, writeResults } from './results.mjs';
import { SUITES } from './suites/index.mjs';
import { markdownTables } from './tables.mjs';
import { BACKENDS, FRAMEWORKS, OTHER_PEERS } from './workloads.mjs';

const MODELS = [...new Set(Object.values(SUITES).flatMap(({ cases }) => cases.map(({ model }) => model)))];
const ENTRANTS = Object.keys({ ...FRAMEWORKS, ...OTHER_PEERS });
const DEFAULTS = { rounds: '5', 'round-ms': '250', 'budget-ms': '1500', 'limit-ms': '15000' };
const HELP = `Usage: npm run bench -- [options]

  --suite A,B     of ${Object.keys(SUITES).join(', ')}
  --backend A,B   of ${BACKENDS.join(', ')}
  --model A,B     of ${MODELS.filter((name) => /^\w+$/.test(name)).join(', ')}
  --only A,B      of ${ENTRANTS.join(', ')}; homegrad always runs
  --rounds N      timed rounds for each framework, whose median counts (default: ${DEFAULTS.rounds})
  --round-ms N    about how long a round lasts (default: ${DEFAULTS['round-ms']})
  --budget-ms N   a peer takes no more turns after this much timed work (default: ${DEFAULTS['budget-ms']})
  --limit-ms N    a peer is stopped when one of its first rounds lasts this long (default: ${DEFAULTS['limit-ms']})
  --no-tune       time homegrad's first schedules, which saves several seconds a case
  --results FILE  the JSON file that results merge into (default: build/bench-results.json)
  --charts FOLDER where --report draws benchmark.svg and pytorch.svg (default: docs/images)
  --report        measure nothing: print the file's results as Markdown, and draw the charts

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
      charts: { ...text, default: join(root, 'docs/images') },
      'no-tune': { type: 'boolean' },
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
  const [backends, models] = [subset('backend', BACKENDS), subset('model', MODELS)];
  const cases = subset('suite', Object.keys(SUITES))
    .flatMap((suite) => SUITES[suite].cases.map((which) => ({ suite, which })))
    .filter(({ which }) => backends.includes(which.backend) && models.includes(which.model))
    .filter(({ which }) => !which.isOptional || (values.suite && values.backend));
  if (cases.length === 0) throw new Error('no suite has such a case; widen --suite, --model or --backend');
  return {
    ...values,
    cases,
    isWhole: !(values.suite ?? values.backend ?? values.model ?? values.only),
    frameworks: ['homegrad', ...subset('only', ENTRANTS)],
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
  /** @type {typeof saved.cases} */
  const measured = {};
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
    measured[keyOf(suite, which)] = results;
  }
  for (const { conclusion } of sectionsOf({ ...saved, cases: measured }, SUITES))
    if (conclusion) console.log(`\n${conclusion}`);
  return Object.values(measured).flat();
}

/** @param {ReturnType<typeof readOptions>} options */
function report({ results: path, charts }) {
  const saved = readResults(path);
  const sections = sectionsOf(saved, SUITES);
  console.log(`\n${markdownTables(sections, saved.machine)}`);
  for (const [file, draw] of Object.entries({ 'benchmark.svg': drawChart, 'pytorch.svg': drawPyTorchChart })) {
    const svg = draw(sections, saved.machine);
    if (svg) writeFileSync(join(charts, file), svg);
  }
  return sections.flatMap(({ results }) => results);
}

/** @param {import('./report.mjs').Result[]} results */
const exitCodeOf = (results) =>
  results.some(({ failure }) => failure) ? 2 : results.some(({ met }) => met === false) ? 1 : 0;

async function main() {
  const options = readOptions();
  if (options.help) return console.log(HELP);
  if (options.report) return void (process.exitCode = exitCodeOf(report(options)));
  const fashion = options.cases.some(({ which }) => which.model === 'fashion');
  const harness = await Harness.open({ fashion, tune: !options['no-tune'] });
  process.exitCode = exitCodeOf(await measure(harness, options).finally(() => harness.close()));
  if (options.isWhole) report(options);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
