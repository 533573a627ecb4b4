// homegrad as users call it: `fit`, in its worker. Its time includes checking and uploading the data; the peers' does not.

import { createModel } from 'homegrad';

/** @param {import('../page.mjs').Setup} setup @returns {Promise<import('../page.mjs').Stage>} */
export async function start({ backend, workload: { spec, batchSize, learningRate }, weights }) {
  const model = await createModel(spec, { backend: /** @type {import('homegrad').Backend} */ (backend), threads: 1 });
  await model.setWeights(weights);

  return async (data) => {
    let loss = NaN;
    return {
      async train() {
        const { history } = await model.fit(data, {
          optimizer: { type: 'adam', learningRate },
          batchSize,
          shuffle: false,
        });
        loss = history[0]?.loss ?? NaN;
      },
      finish: async () => loss,
    };
  };
}
