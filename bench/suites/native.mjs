// One wasm thread in the browser against native PyTorch on one thread, taking turns.

import { pyTorchRunners } from '../pytorch.mjs';
import { judge } from '../report.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

/** @type {Record<string, number | undefined>} */
const TARGETS = { mlp: 1, cnn: 1 / 1.3, words: 1 / 1.5 };

/** @type {import('./suite.mjs').Suite} */
export const native = {
  title: 'Against native PyTorch, one thread each',
  cases: casesOf(['mlp', 'fashion', 'cnn', 'words'], ['wasm']),
  async measure(context, { model, backend }) {
    const { harness } = context;
    const runners = [
      await harness.runner({ framework: 'homegrad', model, backend }),
      ...(await pyTorchRunners(harness, model)),
    ];
    return [
      judge(model, backend, await timeInTurns(context, model, runners, { isClose: true }), { target: TARGETS[model] }),
    ];
  },
};
