// Trains the benchmark's networks on an IDX data set, on wasm in Node.

import { WORKLOADS } from '../../bench/workloads.mjs';
import { createModel } from '../../dist/index.js';
import { readDigits } from '../support/datasets.mjs';

export const MLP = {
  input: [28, 28, 1],
  layers: [{ type: 'flatten' }, { type: 'dense', units: 128, activation: 'relu' }, { type: 'dense', units: 10 }],
  loss: 'crossEntropy',
};

export const CNN = WORKLOADS.cnn.spec;

export const FIT = { optimizer: { type: 'adam', learningRate: 1e-3 }, batchSize: 64 };

/** The metrics on the test set. `rows` limits both sets. */
export async function trainOnDigits(folder, epochs, spec = MLP, rows = Infinity) {
  const model = await createModel(spec, { backend: 'wasm', seed: 1 });
  try {
    await model.fit(readDigits(folder, 'train', rows), { ...FIT, epochs });
    return await model.evaluate(readDigits(folder, 't10k', rows));
  } finally {
    await model.dispose();
  }
}
