// Ten times the rows should leave the step's time alone, and add only their own bytes to the memory.

import { compare, judge } from '../report.mjs';
import { BACKENDS } from '../workloads.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

/** "The same" allows for the noise between two pages, and for labels that are held as floats. */
const [SAME_TIME, SAME_MEMORY] = [0.9, 0.98];

/** @param {import('../harness.mjs').Harness} harness @param {import('./suite.mjs').Case} which @param {number} rows */
async function withRows(harness, which, rows) {
  const { script } = await harness.openScript();
  const entry = await script.evaluateHandle((module, ticket) => module.enterWithRows(ticket), { ...which, rows });
  return {
    name: `${rows.toLocaleString('en')} rows`,
    unchecked: true,
    round: (/** @type {number} */ steps) => entry.evaluate((it, n) => it.round(n), steps),
    memory: () => entry.evaluate((it) => it.memory()),
  };
}

/** @type {import('./suite.mjs').Suite} */
export const rows = {
  title: 'Ten times the rows',
  cases: casesOf(['mlp'], BACKENDS),
  async measure(context, which) {
    const { model, backend } = which;
    const runners = [await withRows(context.harness, which, 60_000), await withRows(context.harness, which, 6_000)];
    const run = await timeInTurns(context, model, runners);
    const [many, few] = [await runners[0].memory(), await runners[1].memory()];
    const figures = [
      { name: 'Memory added', value: (many.deviceBytes - few.deviceBytes) / 1e6 },
      { name: 'Data added', value: (many.dataBytes - few.dataBytes) / 1e6 },
    ];
    return [
      judge(model, backend, run, { target: SAME_TIME }),
      compare({ model, backend, unit: 'MB', figures, target: SAME_MEMORY }),
    ];
  },
};
