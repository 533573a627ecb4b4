// One wasm thread in the browser against native PyTorch on one thread, taking turns.

import { withPyTorch } from '../pytorch.mjs';
import { judge } from '../report.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

/** @type {Record<string, number | undefined>} */
const TARGETS = { mlp: 1, cnn: 1 / 1.3, words: 1 / 1.5 };

/** @type {import('./suite.mjs').Suite} */
export const native = {
  title: 'Against native PyTorch, one thread each',
  cases: casesOf(['mlp', 'fashion', 'cnn', 'words'], ['wasm']),
  measure: (context, { model, backend }) =>
    withPyTorch(context.harness, model, async (forms) => {
      const ours = await context.harness.runner({ framework: 'homegrad', model, backend });
      const run = await timeInTurns(context, model, [ours, ...forms], { isClose: true });
      return [judge(model, backend, run, { target: TARGETS[model] })];
    }),
};
