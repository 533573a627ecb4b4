// TensorFlow.js in its faster form: an `optimizer.minimize` loop over fused kernels, with no layers API and no
// read-back, on batches that are already on the device.

import * as tf from '@tensorflow/tfjs';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import '@tensorflow/tfjs-backend-webgpu';
import { floatBatches, forward, mapValues, mean, partWeights, repeat } from './peer.mjs';
import { useBackend } from './tfjs-flags.mjs';
import { LAYERS } from './tfjs-layers.mjs';

/** A tensor stays on the CPU until a kernel reads it, so put it through one. @param {import('homegrad').Tensor} tensor */
const upload = ({ data, shape }) => tf.tidy(() => tf.mul(tf.tensor(data, shape), 1));

/** Reads one value: reading a whole tensor would cost more, and move it to the CPU. @param {tf.Tensor} tensor */
async function waitFor(tensor) {
  const corner = tf.slice(tensor, Array(tensor.rank).fill(0), Array(tensor.rank).fill(1));
  await corner.data();
  corner.dispose();
}

/** @type {import('../entry.mjs').Framework['start']} */
export async function start({ backend, workload, weights, wasmFolder = '/tfjs-wasm/' }) {
  const { spec, batchSize, learningRate } = workload;
  setWasmPaths(wasmFolder);
  await useBackend(tf, backend);

  const { trained, frozen } = partWeights(spec, weights);
  const variables = mapValues(trained, ({ data, shape }) => tf.variable(tf.tensor(data, shape)));
  const tensors = { ...mapValues(frozen, upload), ...variables };
  const optimizer = tf.train.adam(learningRate, 0.9, 0.999, 1e-8);
  /** @param {{ x: tf.Tensor, y: tf.Tensor }} batch @returns {tf.Scalar} */
  const lossOf = ({ x, y }) =>
    tf.losses.softmaxCrossEntropy(
      y,
      forward(spec, LAYERS, (name) => tensors[name], x),
    );

  return {
    async stage(data, passes) {
      const batches = Array.from(floatBatches(spec, data, batchSize), ({ x, y }) => ({ x: upload(x), y: upload(y) }));
      await waitFor(batches[batches.length - 1].x);
      /** @type {tf.Scalar[]} */
      const losses = [];
      return {
        async train() {
          for (const batch of repeat(batches, passes)) {
            losses.push(/** @type {tf.Scalar} */ (optimizer.minimize(() => lossOf(batch), true)));
          }
          await Promise.all(Object.values(variables).map(waitFor));
        },
        async finish() {
          const values = await Promise.all(losses.map((loss) => loss.array()));
          tf.dispose([batches, losses]);
          return mean(values);
        },
      };
    },
  };
}
