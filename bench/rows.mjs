// homegrad in the middle of a long, shuffled fit on a given number of rows: the time of its step, and its memory.

import { createModel } from 'homegrad';
import { rowsOf } from './data.mjs';

const ENDLESS_EPOCHS = 10_000;

/**
 * @param {import('./workloads.mjs').Workload} workload @param {string} backend
 * @param {import('homegrad').Dataset} all @param {number} rows
 */
export async function enterRows({ spec, batchSize, learningRate }, backend, all, rows) {
  const named = /** @type {import('homegrad').Backend} */ (backend);
  const model = await createModel(spec, { backend: named, seed: 1, threads: 1, tune: false });
  const data = rowsOf(all, 0, rows);
  /** @type {import('homegrad').FitOptions} */
  const settings = { optimizer: { type: 'adam', learningRate }, batchSize };

  return {
    /** The clock starts at the first report of progress, when the data is on the device. @param {number} steps */
    async round(steps) {
      const stop = new AbortController();
      /** @type {{ step: number, time: number } | undefined} */
      let first;
      let result = { msPerStep: NaN, loss: NaN };
      const fit = model.fit(data, {
        ...settings,
        epochs: ENDLESS_EPOCHS,
        signal: stop.signal,
        onProgress({ step, loss }) {
          const time = performance.now();
          first ??= { step, time };
          if (stop.signal.aborted || step - first.step < steps) return;
          result = { msPerStep: (time - first.time) / (step - first.step), loss };
          stop.abort();
        },
      });
      await fit.catch((error) => {
        if (error.code !== 'aborted') throw error;
      });
      return result;
    },
    async memory() {
      const { memory } = await model.profile(data, settings);
      const deviceBytes = Object.values(memory).reduce((sum, bytes) => sum + bytes);
      return { deviceBytes, dataBytes: data.x.data.byteLength + data.y.data.byteLength };
    },
  };
}
