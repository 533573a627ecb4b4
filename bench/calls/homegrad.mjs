// An agent's calls in homegrad, with default options.

import { createModel } from 'homegrad';

/** @type {import('./loop.mjs').Start} */
export async function start(_backend, { spec, learningRate }, weights) {
  const model = await createModel(spec);
  await model.setWeights(weights);
  return {
    predict: async (x) => (await model.predict(x)).data[0],
    learn: async (x, y) => (await model.learn({ x, y }, { optimizer: { type: 'adam', learningRate } })).loss,
  };
}
