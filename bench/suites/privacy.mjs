// What differential privacy adds to a step: a model with DP-SGD against the same without, both at batch 256.

import { judge } from '../report.mjs';
import { BACKENDS } from '../workloads.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

/** A private step may cost twice a plain one. */
const TARGET = 1 / 2;
const BATCH_SIZE = 256;

/** @type {import('./suite.mjs').Suite} */
export const privacy = {
  title: `A private step at batch ${BATCH_SIZE}`,
  cases: [...casesOf(['mlp'], BACKENDS), ...casesOf(['cnn', 'tanhCnn'], ['wasm'])],
  async measure(context, { model, backend }) {
    const on = (/** @type {string} */ name, /** @type {import('../workloads.mjs').Workload['privacy']} */ options) => {
      const changes = { batchSize: BATCH_SIZE, privacy: options };
      return context.harness.runner({ framework: 'homegrad', model, backend, changes }, name);
    };
    const noisy = { ...(await on('Private', { noiseMultiplier: 1 })), unchecked: true };
    const run = await timeInTurns(context, model, [noisy, await on('Plain', undefined)], { isClose: true });
    return [judge(model, backend, run, { target: TARGET })];
  },
};
