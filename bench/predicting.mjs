// The page's side of the `predict` suite: one model with seeded weights, in homegrad or exported to ONNX Runtime Web.

import { createModel, exportOnnx } from 'homegrad';
import { madeUpData } from './made-up-data.mjs';

/**
 * @typedef {object} Ticket
 * @property {'homegrad' | 'ort'} framework
 * @property {import('homegrad').ModelSpec} spec
 * @property {number} rows
 * @property {boolean} [worker] For homegrad.
 */

/** @param {import('homegrad').Model} model @param {import('homegrad').Tensor} x */
async function onOnnxRuntime(model, { shape, data }) {
  const ort = await import('onnxruntime-web/wasm');
  Object.assign(ort.env.wasm, { numThreads: 1, proxy: false, wasmPaths: { wasm: '/ort/ort-wasm-simd-threaded.wasm' } });
  const session = await ort.InferenceSession.create(await exportOnnx(model), {
    graphOptimizationLevel: 'all',
    // With every size known, it folds the arithmetic on shapes.
    freeDimensionOverrides: { batch: shape[0] },
  });
  await model.dispose();
  const feeds = {
    input: new ort.Tensor(data instanceof Int32Array ? 'int32' : 'float32', /** @type {Float32Array} */ (data), shape),
  };
  return async () => /** @type {{ data: Float32Array }} */ ((await session.run(feeds)).output);
}

/** @param {Ticket} ticket */
export async function enterPredicting({ framework, spec, rows, worker = false }) {
  const model = await createModel(spec, { backend: 'wasm', threads: 1, seed: 1, worker });
  const { x } = madeUpData(spec, spec.layers[0].type === 'embedding' ? 'tokens' : 'floats', rows);
  const predict = framework === 'ort' ? await onOnnxRuntime(model, x) : () => model.predict(x);
  return {
    answers: async () => (await predict()).data,
    /** @param {number} calls */
    async round(calls) {
      const began = performance.now();
      for (let i = 0; i < calls; i++) await predict();
      return { msPerStep: (performance.now() - began) / calls, loss: 0 };
    },
  };
}
