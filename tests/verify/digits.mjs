// Trains the 784-128-10 network on a whole IDX data set, on wasm in Node.

import { createModel } from '../../dist/index.js';
import { readDigits } from '../support/datasets.mjs';

export const MLP = {
  input: [28, 28, 1],
  layers: [{ type: 'flatten' }, { type: 'dense', units: 128, activation: 'relu' }, { type: 'dense', units: 10 }],
  loss: 'crossEntropy',
};

export const FIT = { optimizer: { type: 'adam', learningRate: 1e-3 }, batchSize: 64 };

/** The metrics on the test set. */
export async function trainOnDigits(folder, epochs) {
  const model = await createModel(MLP, { backend: 'wasm', seed: 1 });
  try {
    await model.fit(readDigits(folder, 'train'), { ...FIT, epochs });
    return await model.evaluate(readDigits(folder, 't10k'));
  } finally {
    await model.dispose();
  }
}
