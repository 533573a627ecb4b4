// Makes a framework into a runner for a run. It needs neither a page nor Node, so both can use it.

import { createModel } from 'homegrad';
import { rowsOf } from './data.mjs';

/**
 * @typedef {object} Setup
 * @property {string} backend
 * @property {import('./workloads.mjs').Workload} workload
 * @property {Record<string, import('homegrad').FloatTensor>} weights The start, under homegrad's names and layouts.
 * @property {import('homegrad').ModelOptions} [options] For homegrad.
 * @property {string} [wasmFolder] For TensorFlow.js: the URL of its wasm files, with a closing slash.
 *
 * @typedef {object} Round
 * @property {() => Promise<void>} train Takes the steps, and waits for the device. Only this is timed.
 * @property {() => Promise<number>} finish Gives the steps' mean loss, and frees the round's data.
 *
 * @typedef {object} Trainer
 * @property {(data: import('homegrad').Dataset, passes: number) => Promise<Round>} stage Readies whole batches.
 *
 * @typedef {{ start: (setup: Setup) => Promise<Trainer> }} Framework A module in frameworks/.
 */

/** The same seeded weights for every framework. @param {import('homegrad').ModelSpec} spec */
export async function startingWeights(spec) {
  const model = await createModel(spec, { backend: 'wasm', seed: 1, threads: 1, worker: false });
  const weights = await model.getWeights();
  await model.dispose();
  return weights;
}

/**
 * The peers keep their back end in global state, so give each entry a page, frame, worker or process of its own.
 * @param {Framework} framework @param {Omit<Setup, 'weights'>} setup @param {import('homegrad').Dataset} data
 * @returns {Promise<Pick<import('./timing.mjs').Runner, 'round'>>}
 */
export async function enter({ start }, setup, data) {
  const { spec, batchSize } = setup.workload;
  const trainer = await start({ ...setup, weights: await startingWeights(spec) });
  const batches = Math.floor(data.y.data.length / batchSize);
  let next = 0;

  return {
    async round(wanted, rewind = false) {
      const [count, passes] = [Math.min(wanted, batches), Math.max(1, Math.round(wanted / batches))];
      if (rewind || next + count > batches) next = 0;
      const round = await trainer.stage(rowsOf(data, next * batchSize, count * batchSize), passes);
      next += count;
      const began = performance.now();
      await round.train();
      const msPerStep = (performance.now() - began) / (count * passes);
      return { msPerStep, loss: await round.finish() };
    },
  };
}
