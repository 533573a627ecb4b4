// homegrad as users call it: `fit`, in its worker. Its time includes checking and uploading the data; the peers' does not.

import { createModel } from 'homegrad';
import { mean } from './peer.mjs';

/** @type {import('../entry.mjs').Framework['start']} */
export async function start({ backend, workload: { spec, batchSize, learningRate, privacy }, weights, options }) {
  const named = /** @type {import('homegrad').Backend} */ (backend);
  // The first fit tunes the kernels, as a long one would, so that the timed ones are in the steady state.
  const model = await createModel(spec, { backend: named, threads: 1, experimental: { tuneNow: true }, ...options });
  await model.setWeights(weights);
  /** @type {import('homegrad').FitOptions} */
  const settings = {
    optimizer: { type: 'adam', learningRate },
    batchSize,
    ...(privacy ? { privacy } : { shuffle: false }),
  };
  // The doctor needs snapshots to go back to.
  settings.doctor = options?.experimental?.snapshots;

  return {
    async stage(data, epochs) {
      /** @type {number[]} */
      let losses = [];
      return {
        async train() {
          losses = (await model.fit(data, { ...settings, epochs })).history.map(({ loss }) => loss);
        },
        finish: async () => mean(losses),
      };
    },
  };
}
