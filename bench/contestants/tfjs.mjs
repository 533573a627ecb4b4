// TensorFlow.js in its faster form: an `optimizer.minimize` loop over fused kernels, with no layers API and no
// read-back, on batches that are already on the device.

import * as tf from '@tensorflow/tfjs';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import '@tensorflow/tfjs-backend-webgpu';
import { floatBatches, forward, mapValues, mean } from './peer.mjs';

/** @type {Record<string, { name: string, flags: Record<string, number | boolean> }>} */
const BACKENDS = {
  wasm: { name: 'wasm', flags: { WASM_HAS_MULTITHREAD_SUPPORT: false } },
  webgl2: { name: 'webgl', flags: { SOFTWARE_WEBGL_ENABLED: true, WEBGL_VERSION: 2 } },
  // With its default packed textures, 4.22's loss on llvmpipe's WebGL 1 starts near 350 and never falls.
  webgl1: { name: 'webgl', flags: { SOFTWARE_WEBGL_ENABLED: true, WEBGL_VERSION: 1, WEBGL_PACK: false } },
  webgpu: { name: 'webgpu', flags: {} },
};

/** @type {Parameters<typeof forward<tf.Tensor>>[1]} */
const LAYERS = {
  flatten: (x) => tf.reshape(x, [x.shape[0] ?? 1, -1]),
  dense: (x, weight, { activation }) =>
    tf.fused.matMul({ a: x, b: weight('weight'), bias: weight('bias'), activation: activation ? 'relu' : 'linear' }),
  conv2d: (x, weight, { activation, padding = 'valid' }) =>
    tf.fused.conv2d({
      x: /** @type {tf.Tensor4D} */ (x),
      filter: /** @type {tf.Tensor4D} */ (weight('weight')),
      bias: weight('bias'),
      strides: 1,
      pad: padding,
      activation: activation ? 'relu' : 'linear',
    }),
  maxPool2d: (x, _, { size = 2 }) => tf.maxPool(/** @type {tf.Tensor4D} */ (x), size, size, 'valid'),
};

/** @param {import('../page.mjs').Setup} setup @returns {Promise<import('../page.mjs').Stage>} */
export async function start({ backend, workload: { spec, batchSize, learningRate }, weights }) {
  const choice = BACKENDS[backend];
  tf.enableProdMode();
  setWasmPaths('/tfjs-wasm/');
  for (const [flag, value] of Object.entries(choice?.flags ?? {})) tf.env().set(flag, value);
  if (!choice || !(await tf.setBackend(choice.name))) throw new Error(`TensorFlow.js cannot start on ${backend}`);

  const variables = mapValues(weights, ({ data, shape }) => tf.variable(tf.tensor(data, shape)));
  const optimizer = tf.train.adam(learningRate, 0.9, 0.999, 1e-8);
  /** @param {{ x: tf.Tensor, y: tf.Tensor }} batch @returns {tf.Scalar} */
  const lossOf = ({ x, y }) => tf.losses.softmaxCrossEntropy(y, forward(spec, LAYERS, variables, x));
  // A tensor stays on the CPU until a kernel reads it, so put it through one.
  /** @param {import('homegrad').Tensor} tensor */
  const upload = ({ data, shape }) => tf.tidy(() => tf.relu(tf.tensor(data, shape)));

  return async (data) => {
    const batches = Array.from(floatBatches(spec, data, batchSize), ({ x, y }) => ({ x: upload(x), y: upload(y) }));
    await batches.at(-1)?.x.data();
    /** @type {tf.Scalar[]} */
    let losses = [];
    return {
      async train() {
        losses = batches.map((batch) => /** @type {tf.Scalar} */ (optimizer.minimize(() => lossOf(batch), true)));
        await Promise.all(Object.values(variables).map((variable) => variable.data()));
      },
      async finish() {
        const values = await Promise.all(losses.map((loss) => loss.array()));
        tf.dispose([batches, losses]);
        return mean(values);
      },
    };
  };
}
