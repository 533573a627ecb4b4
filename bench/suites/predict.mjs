// `predict` on one wasm thread, against ONNX Runtime Web's on the same model.

import { join } from 'node:path';

import { root } from '../../tools/files.mjs';
import { loadInternals } from '../internals.mjs';
import { judge, judgeAgainst } from '../report.mjs';
import { linear } from '../specs.mjs';
import { timeRun } from '../timing.mjs';
import { allLayers, WORKLOADS } from '../workloads.mjs';
import { casesOf } from './suite.mjs';

/** @typedef {import('homegrad').ModelSpec} ModelSpec */

const ROWS = [1, 64];
/** How far an answer may be from homegrad's, as a share of the largest. */
const TOLERANCE = 1e-4;
const [BACKBONE, SIDE] = ['timm/mobilenetv3_small_100.lamb_in1k', 224];

/** The default backbone for photos, under a head of ten classes. @returns {Promise<ModelSpec>} */
async function mobileNet() {
  /** @type {typeof import('../../src/base/core/load.js')} */
  const { loadCore } = await loadInternals('src/base/core/load.ts', join(root, 'build/bench/load-core.mjs'));
  const { layers } = (await loadCore('images')).call('backboneLayers', { backbone: BACKBONE, side: SIDE });
  // At the default scale the values would fade to nothing, since the norms have no statistics yet.
  for (const layer of allLayers(layers))
    if (layer.type === 'conv2d') Object.assign(layer, { initializer: 'heUniform' });
  return { input: [SIDE, SIDE, 3], layers: [...layers, linear(10)], loss: 'crossEntropy' };
}

/** `calls` are those of a first round, enough for the clock to see. @type {Record<string, { title: string, spec: () => ModelSpec | Promise<ModelSpec>, calls: number }>} */
const MODELS = {
  mlp: { title: WORKLOADS.mlp.title, spec: () => WORKLOADS.mlp.spec, calls: 100 },
  mobilenet: { title: 'MobileNetV3', spec: mobileNet, calls: 1 },
  transformer128: { title: WORKLOADS.transformer128.title, spec: () => WORKLOADS.transformer128.spec, calls: 1 },
};

/** @param {import('../harness.mjs').Harness} harness @param {string} name @param {import('../predicting.mjs').Ticket} ticket */
async function predictor(harness, name, ticket) {
  const { script } = await harness.openScript();
  const entry = await script.evaluateHandle((module, given) => module.enterPredicting(given), ticket);
  return {
    name,
    unchecked: true,
    answers: await entry.evaluate((it) => it.answers()),
    round: (/** @type {number} */ calls) => entry.evaluate((it, n) => it.round(n), calls),
  };
}

/** @param {Awaited<ReturnType<typeof predictor>>[]} predictors */
function checkAnswers([{ answers: expected }, ...others]) {
  const bound = TOLERANCE * Math.max(...expected);
  if (Math.max(...expected) - Math.min(...expected) < 100 * bound)
    throw new Error('the answers are too alike to check');
  for (const { name, answers } of others) {
    if (answers.length === expected.length && answers.every((value, i) => Math.abs(value - expected[i]) <= bound))
      continue;
    throw new Error(`${name}'s answers differ from homegrad's`);
  }
}

/** @type {import('./suite.mjs').Suite} */
export const predict = {
  title: 'A prediction',
  cases: casesOf(Object.keys(MODELS), ['wasm']),
  async measure({ harness, frameworks, length }, { model, backend }) {
    const { title, calls } = MODELS[model];
    const spec = await MODELS[model].spec();
    const results = [];
    for (const rows of ROWS) {
      const predictors = [
        await predictor(harness, 'homegrad', { framework: 'homegrad', spec, rows }),
        await predictor(harness, 'homegrad in its worker', { framework: 'homegrad', spec, rows, worker: true }),
        ...(frameworks.includes('ort') ? [await predictor(harness, 'ort', { framework: 'ort', spec, rows })] : []),
      ];
      checkAnswers(predictors);
      const run = await timeRun(predictors, { ...length, checkSteps: calls });
      results.push(judgeAgainst(judge(`${title}, ${rows} at a time`, backend, run), 'ort', 1));
      await harness.clear();
    }
    return results;
  },
};
