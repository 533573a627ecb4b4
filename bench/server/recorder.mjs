// Records a workload's WebGL program, its data and the losses that wasm gives, in the form of replay/recording.h.
// It must be bundled by bundle.mjs, which puts recording-device.mjs in WebGL's place.

import { createModel } from 'homegrad';
import { rowsOf } from '../data.mjs';
import { noteDuring } from './recording-device.mjs';

const VERSION = 2;
/** One step to learn the pace, and then enough for the longest run that the library makes. */
const RECORDED_STEPS = 96;

/** @typedef {Pick<import('../workloads.mjs').Workload, 'spec' | 'batchSize' | 'learningRate'>} Training */

/**
 * Fits a new model to each part in turn, and gives each part's loss.
 * @param {import('homegrad').Backend} backend @param {Training} training @param {import('homegrad').Dataset[]} parts
 */
async function train(backend, { spec, batchSize, learningRate }, parts, epochs = 1) {
  const model = await createModel(spec, { backend, seed: 1, threads: 1, tune: false });
  try {
    const losses = [];
    for (const part of parts) {
      const { history } = await model.fit(part, {
        optimizer: { type: 'adam', learningRate },
        batchSize,
        shuffle: false,
        doctor: false,
        epochs,
      });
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
  const batches = Math.min(RECORDED_STEPS, Math.floor(data.y.data.length / batchSize));
  const checked = Array.from({ length: checkedSteps }, (_, i) => rowsOf(data, (i % batches) * batchSize, batchSize));
  const losses = await train('wasm', training, checked);
  const { program, layouts, runs } = await noteDuring(target, () =>
    train(target.backend, training, [rowsOf(data, 0, batches * batchSize)], Math.ceil(checkedSteps / batches)),
  );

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
    kernels: program.kernels.map(({ name, source, region }) => ({ name, source, region })),
    calls: program.calls,
    loops: program.loops,
    log: program.buffers.findIndex(({ name }) => name === 'log'),
    runs: runs.map((run) => ({
      steps: run.steps,
      uploads: run.uploads.map(({ buffer, texels }) => ({ buffer, offset: append(texels) })),
    })),
    losses,
  };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...blobs]);
}
