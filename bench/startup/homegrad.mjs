// The least that a page does to take one training step with homegrad.

import { createModel } from 'homegrad';

/** @type {import('../suites/startup.mjs').FirstStep} */
export async function firstStep(backend, { spec, batchSize, learningRate }, pixels, labels) {
  const model = await createModel(spec, { backend: /** @type {import('homegrad').Backend} */ (backend), seed: 1 });
  const data = { x: { shape: [batchSize, ...spec.input], data: pixels }, y: { shape: [batchSize], data: labels } };
  const { history } = await model.fit(data, { optimizer: { type: 'adam', learningRate }, batchSize });
  return history[0].loss;
}
