// One coordinator under many participants: how long a round takes, and its own time and memory.

import { ROUNDS, runLoadTest } from '../federation/run.mjs';
import { median } from '../timing.mjs';
import { compare } from '../report.mjs';
import { casesOf } from './suite.mjs';

/** The trimmed mean has to keep every update, so it shows what that would cost. @type {Record<string, [number, ...string[]]>} */
const LOADS = {
  '50 participants': [50, '--plain'],
  '500 participants': [500, '--plain'],
  '500, trimmed mean': [500, '--plain', '--strategy', 'trimmedMean'],
  '50, secure': [50],
};

/** @type {import('./suite.mjs').Suite} */
export const federation = {
  title: `A coordinator, over ${ROUNDS} rounds of 199,210 weights`,
  cases: casesOf(Object.keys(LOADS), ['wasm']),
  async measure(_, which) {
    const { history, cpuSeconds, peakMegabytes } = await runLoadTest(...LOADS[which.model]);
    const figure = (/** @type {string} */ unit, /** @type {string} */ name, /** @type {number} */ value) =>
      compare({ ...which, unit, figures: [{ name, value }] });
    return [
      figure('s', 'a round', median(history.map(({ seconds }) => seconds))),
      figure('CPU s', 'the coordinator', cpuSeconds),
      figure('MB', 'peak memory', peakMegabytes),
    ];
  },
};
