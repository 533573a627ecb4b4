// What fusion, packing and tiling each give: homegrad against itself with one of them off. Nothing is tuned.

import { judge } from '../report.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

const VARIANTS = {
  'All on': {},
  'No fusion': { fusion: false },
  'No packing': { packing: false },
  'No tiling': { tiling: false },
};

/** @type {import('./suite.mjs').Suite} */
export const ablations = {
  title: 'With one optimisation off',
  cases: casesOf(['mlp', 'cnn'], ['wasm', 'webgl2', 'webgpu']),
  async measure(context, { model, backend }) {
    const runners = [];
    for (const [name, experimental] of Object.entries(VARIANTS)) {
      const ticket = { framework: 'homegrad', model, backend, options: { experimental } };
      runners.push(await context.harness.runner(ticket, name));
    }
    const result = judge(model, backend, await timeInTurns(context, model, runners), { target: undefined });
    return [{ ...result, fasterPeer: undefined, ratio: undefined }];
  },
};
