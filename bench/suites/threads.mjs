// Two wasm threads against one, both on cross-origin-isolated pages.

import { judge } from '../report.mjs';
import { ORDINARY_MODELS } from '../workloads.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

const TARGET = 1.7;

/** @type {import('./suite.mjs').Suite} */
export const threads = {
  title: 'Two threads over one',
  cases: casesOf(['mlp', 'cnn', ...Object.keys(ORDINARY_MODELS)], ['wasm']),
  async measure(context, { model, backend }) {
    const on = (/** @type {number} */ count, /** @type {string} */ name) =>
      context.harness.runner({ framework: 'homegrad', model, backend, options: { threads: count } }, name);
    const run = await timeInTurns(context, model, [await on(2, 'Two threads'), await on(1, 'One thread')], {
      isClose: true,
    });
    // The MLP's step is too short to share well, so a second thread must only do no harm.
    return [judge(model, backend, run, { target: model === 'mlp' ? 1 : TARGET })];
  },
};
