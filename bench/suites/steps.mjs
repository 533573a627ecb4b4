// A training step beside the browser peers: on the models that homegrad was tuned on, and on others.

import { judge } from '../report.mjs';
import { BACKENDS } from '../workloads.mjs';
import { casesOf, enterAll, timeInTurns } from './suite.mjs';

/** @type {import('./suite.mjs').Suite['measure']} */
async function measure(context, which) {
  return [judge(which.model, which.backend, await timeInTurns(context, which.model, await enterAll(context, which)))];
}

/** @type {import('./suite.mjs').Suite} */
export const steps = {
  title: 'A training step',
  cases: [...casesOf(['mlp', 'cnn'], BACKENDS), ...casesOf(['fashion'], ['wasm'])],
  measure,
};

/** @type {import('./suite.mjs').Suite} */
export const untuned = {
  title: 'Other models',
  cases: casesOf(['table', 'resnet', 'gru', 'transformer', 'wide'], BACKENDS),
  measure,
};
