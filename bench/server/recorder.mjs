// Records a workload's WebGL program, its data and the losses that wasm gives, in the form of replay/recording.h.
// It must be bundled by bundle.mjs, which puts recording-device.mjs in WebGL's place.

import { createModel } from 'homegrad';
import { noteDuring } from './recording-device.mjs';

const VERSION = 1;
/** One step to learn the pace, and then enough for the longest run that the library makes. */
export const RECORDED_STEPS = 96;

/** @typedef {Pick<import('../workloads.mjs').Workload, 'spec' | 'batchSize' | 'learningRate'>} Training */

/** @param {import('homegrad').Tensor} tensor @param {number} first @param {number} count */
function rowsOf({ shape: [rows = 0, ...rest], data }, first, count) {
  const width = data.length / rows;
  return { shape: [count, ...rest], data: data.subarray(first * width, (first + count) * width) };
}

/**
 * Fits a new model to each part in turn, and gives each part's loss.
 * @param {import('homegrad').Backend} backend @param {Training} training @param {import('homegrad').Dataset[]} parts
 */
async function train(backend, { spec, batchSize, learningRate }, parts) {
  const model = await createModel(spec, { backend, seed: 1, threads: 1, tune: false });
  try {
    const losses = [];
    for (const part of parts) {
      const { history } = await model.fit(part, { optimizer: { type: 'adam', learningRate }, batchSize, shuffle: false });
      losses.push(history[0]?.loss);
    }
    return losses;
  } finally {
    await model.dispose();
  }
}

/**
 * @param {import('../../src/backends/program.js').Target} target
 * @param {Training} training
 * @param {import('homegrad').Dataset} data
 * @param {number} checkedSteps How many of the first steps have their loss recorded.
 */
export async function record(target, training, data, checkedSteps) {
  const { batchSize } = training;
  /** @param {number} first @param {number} count */
  const batches = (first, count) => ({
    x: rowsOf(data.x, first * batchSize, count * batchSize),
    y: rowsOf(data.y, first * batchSize, count * batchSize),
  });
  const steps = Math.min(RECORDED_STEPS, Math.floor((data.x.shape[0] ?? 0) / batchSize));
  const checked = Array.from({ length: Math.min(checkedSteps, steps) }, (_, step) => batches(step, 1));
  const losses = await train('wasm', training, checked);
  const { program, layouts, runs } = await noteDuring(target, () => train(target.backend, training, [batches(0, steps)]));

  /** @type {Uint8Array[]} */
  const blobs = [];
  let end = 0;
  const append = (/** @type {Uint8Array} */ bytes) => {
    blobs.push(bytes);
    return (end += bytes.length) - bytes.length;
  };
  const header = {
    version: VERSION,
    backend: target.backend,
    buffers: layouts.map(({ type, width, height }) => ({ type, width, height })),
    kernels: program.kernels.map(({ name, source }) => ({ name, source })),
    calls: program.calls,
    log: program.buffers.findIndex(({ name }) => name === 'log'),
    runs: runs.map((run) => ({
      steps: run.steps,
      uploads: run.uploads.map(({ buffer, texels }) => ({ buffer, offset: append(texels) })),
    })),
    losses,
  };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...blobs]);
}
