// What the doctor and its snapshots add to a step: fits with them against fits without.

import { judge } from '../report.mjs';
import { BACKENDS } from '../workloads.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

/** They may cost 3%. */
const TARGET = 1 / 1.03;

/** @type {import('./suite.mjs').Suite} */
export const doctor = {
  title: 'With the doctor and snapshots on',
  cases: [...casesOf(['mlp'], BACKENDS), ...casesOf(['cnn'], ['wasm'])],
  async measure(context, { model, backend }) {
    const on = (/** @type {boolean} */ watched, /** @type {string} */ name) => {
      const options = { experimental: { tuneNow: true, snapshots: watched } };
      return context.harness.runner({ framework: 'homegrad', model, backend, options }, name);
    };
    const run = await timeInTurns(context, model, [await on(true, 'On'), await on(false, 'Off')], { isClose: true });
    return [judge(model, backend, run, { target: TARGET })];
  },
};
