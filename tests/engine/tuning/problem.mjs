// A model whose products have several schedules, and what the tests do with it, in Node and in a page.

import { createModel } from '../../../dist/index.js';

export const [INPUTS, HIDDEN, CLASSES, BATCH] = [64, 48, 8, 32];

export const SPEC = {
  input: [INPUTS],
  layers: [
    { type: 'dense', units: HIDDEN, activation: 'relu' },
    { type: 'dense', units: CLASSES },
  ],
  loss: 'crossEntropy',
};

export const FIT = { optimizer: { type: 'adam', learningRate: 0.01 }, batchSize: BATCH, epochs: 2 };

export function makeData(rows = 4 * BATCH) {
  return {
    x: { shape: [rows, INPUTS], data: Float32Array.from({ length: rows * INPUTS }, (_, i) => Math.sin(i * i)) },
    y: { shape: [rows], data: Int32Array.from({ length: rows }, (_, i) => i % CLASSES) },
  };
}

export async function withModel(options, work) {
  const model = await createModel(SPEC, { backend: 'wasm', seed: 1, ...options });
  try {
    return await work(model);
  } finally {
    await model.dispose();
  }
}

/** A digest of the weights, the optimiser's state and the counts of steps and epochs. */
export async function stateOf(model) {
  return new Uint8Array(await crypto.subtle.digest('SHA-256', await model.save())).join();
}

/** Trains, and gives the model's state and the schedules that it ended with. */
export function train(options) {
  return withModel(options, async (model) => {
    await model.fit(makeData(), FIT);
    const { kernels } = await model.profile(makeData(), FIT);
    return { state: await stateOf(model), schedules: kernels.map(({ schedule }) => schedule) };
  });
}

/** Gives the state after plain training, and after training between profiles and the tuner, with the last profile. */
export async function trainBothWays(backend) {
  const plain = await withModel({ backend, tune: false }, async (model) => {
    await model.fit(makeData(), FIT);
    return stateOf(model);
  });
  return withModel({ backend, experimental: { tuneNow: true } }, async (model) => {
    await model.fit(makeData(), FIT);
    const profile = await model.profile(makeData(), FIT);
    return { plain, tuned: await stateOf(model), profile };
  });
}
