// Two wasm threads against one, both on cross-origin-isolated pages.

import { judge } from '../report.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

/** @type {Record<string, number>} */
const TARGETS = { mlp: 1, cnn: 1.6 };

/** @type {import('./suite.mjs').Suite} */
export const threads = {
  title: 'Two threads over one',
  cases: casesOf(Object.keys(TARGETS), ['wasm']),
  async measure(context, { model, backend }) {
    const on = (/** @type {number} */ count, /** @type {string} */ name) =>
      context.harness.runner({ framework: 'homegrad', model, backend, options: { threads: count } }, name);
    const run = await timeInTurns(context, model, [await on(2, 'Two threads'), await on(1, 'One thread')], {
      isClose: true,
    });
    return [judge(model, backend, run, { target: TARGETS[model] })];
  },
};
